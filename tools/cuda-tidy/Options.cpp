#include "Options.h"
#include "clang-tidy/tool/ClangTidyMain.h"
#include "report/Print.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"
#include <cmath>

using namespace llvm;

namespace cuda_tidy {

static cl::OptionCategory Category("cuda-tidy options");

static cl::list<std::string>
    Paths(cl::Positional, cl::cat(Category),
          cl::desc("[FILE or FOLDER...] [-- [nvcc] FLAGS...]"));
static cl::opt<std::string>
    BuildPath("p", cl::cat(Category), cl::value_desc("folder"),
              cl::desc("The folder that holds compile_commands.json"));
static cl::list<std::string>
    Architectures("arch", cl::cat(Category), cl::value_desc("list"),
                  cl::desc("The GPUs to check for, such as sm_61,8.6,90a, in "
                           "place of the commands' own"));
static cl::opt<std::string> CudaPath(
    "cuda-path", cl::cat(Category), cl::value_desc("folder"),
    cl::desc("The toolkit for commands that do not name nvcc by its path"));
static cl::opt<unsigned> Jobs(
    "j", cl::cat(Category), cl::Prefix, cl::value_desc("count"),
    cl::desc("How many files to analyse at once (default: one for each core)"));
static cl::opt<double> Timeout(
    "timeout", cl::cat(Category), cl::init(600), cl::value_desc("seconds"),
    cl::desc("The time allowed for one file, 0 for no limit (default: 600)"));
static cl::opt<bool>
    Diff("diff", cl::cat(Category),
         cl::desc("Print the fixes as a patch, in place of the findings"));
static cl::opt<bool> MinArch("min-arch", cl::cat(Category),
                             cl::desc("Print the lowest target that the code "
                                      "allows, and the lines that set it"));
static cl::opt<std::string>
    DescribeArch("describe-arch", cl::cat(Category), cl::value_desc("target"),
                 cl::desc("Print a target's limits and features"));
static cl::opt<std::string> DescribeFeature(
    "describe-feature", cl::cat(Category), cl::value_desc("name"),
    cl::desc(
        "Print the lowest target of each form of a function or instruction"));
static cl::opt<bool> EveryPass(
    "every-pass", cl::cat(Category),
    cl::desc("Parse for each target, even those that see the same code"));
static cl::opt<bool> NoCache("no-cache", cl::cat(Category),
                             cl::desc("Neither read nor write the cache"));
static cl::opt<std::string> CacheFolder(
    "cache-dir", cl::cat(Category), cl::value_desc("folder"),
    cl::desc("Where the cache lives (default: $XDG_CACHE_HOME/cuda-tidy)"));
static cl::opt<unsigned> CacheSize(
    "cache-size", cl::cat(Category), cl::init(2048),
    cl::value_desc("megabytes"),
    cl::desc("The size that the cache is kept below (default: 2048)"));
static cl::opt<std::string>
    Part("shard", cl::cat(Category), cl::value_desc("I/N"),
         cl::desc("Analyse part I of N of the files, counting from 1"));
static cl::opt<std::string> EmitFolder(
    "emit-compile-commands", cl::cat(Category), cl::value_desc("folder"),
    cl::desc("Write a compile_commands.json for stock clang-tidy and clangd, "
             "and analyse nothing"));
static cl::list<std::string>
    ExtraArgs("extra-arg", cl::cat(Category),
              cl::desc("A clang flag to add after the translated command"));
static cl::list<std::string> ExtraArgsBefore(
    "extra-arg-before", cl::cat(Category),
    cl::desc("A clang flag to add before the translated command"));

static void showOnlyOurOptions() {
  const cl::Option *Checks = cl::getRegisteredOptions().lookup("checks");
  cl::HideUnrelatedOptions({&Category, Checks->Categories.front()});
}

/// The arguments, less the choice of inputs and what would change or write
/// files.
static Words reproducer(ArrayRef<const char *> Line) {
  Words Kept;
  for (unsigned I = 0; I < Line.size(); ++I) {
    const StringRef Word = Line[I];
    const StringRef Name =
        Word.starts_with("-") ? Word.ltrim('-').split('=').first : "";
    const bool IsPath = any_of(seq<unsigned>(Paths.size()), [&](unsigned P) {
      return Paths.getPosition(P) == I;
    });
    if (Name == "export-fixes" || Name == "shard")
      I += Word.contains('=') ? 0 : 1;
    else if (!IsPath &&
             !is_contained({"fix", "fix-notes", "fix-errors", "diff"}, Name))
      Kept.emplace_back(Word);
  }
  return Kept;
}

static std::optional<Shard> parseShard(StringRef Text) {
  const auto [First, Second] = Text.split('/');
  unsigned Number = 0, Count = 0;
  if (!to_integer(First, Number, 10) || !to_integer(Second, Count, 10) ||
      Number < 1 || Number > Count)
    return std::nullopt;
  return Shard{Number - 1, Count};
}

/// What is wrong with the values of the options, or with their combination.
static std::optional<std::string> usageProblem() {
  if (Timeout < 0 || std::isnan(Timeout.getValue()))
    return "--timeout needs a number of seconds, 0 or more";
  for (const cl::opt<std::string> *Folder : {&CacheFolder, &EmitFolder})
    if (Folder->getNumOccurrences() > 0 && Folder->empty())
      return ("--" + Folder->ArgStr + " needs a folder").str();
  if (Part.getNumOccurrences() > 0 && !parseShard(Part))
    return "--shard needs I/N with I from 1 to N, such as 2/4, not '" + Part +
           "'";
  if (!Part.empty() && MinArch)
    return "--min-arch needs every file, so it cannot be used with --shard";
  if (!EmitFolder.empty())
    for (const StringRef Name : {"shard", "min-arch", "diff", "fix",
                                 "fix-notes", "fix-errors", "export-fixes"})
      if (cl::getRegisteredOptions().lookup(Name)->getNumOccurrences() > 0)
        return "--emit-compile-commands analyses nothing, so it cannot be used "
               "with --" +
               Name.str();
  return std::nullopt;
}

std::optional<Options> parseOptions(int Argc, const char **Argv) {
  const auto IsSeparator = [](StringRef Word) { return Word == "--"; };
  // The compiler's response files, after "--", are the translator's to read.
  const char **const Separator = std::find_if(Argv, Argv + Argc, IsSeparator);
  SmallVector<const char *> Line(Argv, Separator);
  BumpPtrAllocator Storage;
  if (Error Failure = cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                          .expandResponseFiles(Line)) {
    printError(toString(std::move(Failure)));
    return std::nullopt;
  }
  Line.append(Separator, Argv + Argc);
  const ArrayRef<const char *> Own = ArrayRef(Line).take_until(IsSeparator);
  showOnlyOurOptions();
  cl::AddExtraVersionPrinter([](raw_ostream &Out) {
    Out << "cuda-tidy version " CUDA_TIDY_VERSION "\n";
  });
  if (!cl::ParseCommandLineOptions(
          static_cast<int>(Own.size()), Own.data(),
          "clang-tidy for projects built with nvcc, for every target GPU\n\n"
          "  cuda-tidy -p build\n"
          "  cuda-tidy --arch=sm_61,sm_86 --fix kernels/ -- nvcc -Iinclude\n",
          &errs()))
    return std::nullopt;
  if (const std::optional<std::string> Problem = usageProblem()) {
    printError(*Problem);
    return std::nullopt;
  }

  Options Result;
  Result.Input = {Paths, BuildPath, std::nullopt};
  if (Own.size() < Line.size())
    Result.Input.Flags.emplace(Line.begin() + Own.size() + 1, Line.end());
  if (!Architectures.empty())
    Result.Architectures = join(Architectures, ",");
  Result.CudaPath = CudaPath;
  Result.ExtraArgs = ExtraArgs;
  Result.ExtraArgsBefore = ExtraArgsBefore;
  Result.Limits = {hardware_concurrency(Jobs).compute_thread_count(),
                   std::chrono::duration<double>(Timeout.getValue())};
  Result.Diff = Diff;
  Result.EveryPass = EveryPass;
  Result.NoCache = NoCache;
  Result.CacheFolder = CacheFolder;
  Result.CacheBytes = uint64_t{CacheSize} << 20;
  Result.Part = parseShard(Part);
  Result.EmitFolder = EmitFolder;
  Result.MinArch = MinArch;
  if (DescribeArch.getNumOccurrences() > 0)
    Result.DescribeArch = DescribeArch;
  if (DescribeFeature.getNumOccurrences() > 0)
    Result.DescribeFeature = DescribeFeature;
  Result.Reproducer = reproducer(Own);
  return Result;
}

int runStockClangTidy(const Words &Arguments) {
  // It registers options of these names itself.
  Paths.removeArgument();
  BuildPath.removeArgument();
  ExtraArgs.removeArgument();
  ExtraArgsBefore.removeArgument();
  SmallVector<const char *> Line{"cuda-tidy"};
  for (const std::string &Argument : Arguments)
    Line.push_back(Argument.c_str());
  return clang::tidy::clangTidyMain(static_cast<int>(Line.size()), Line.data());
}

} // namespace cuda_tidy
