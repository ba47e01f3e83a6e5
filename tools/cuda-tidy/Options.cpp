#include "Options.h"
#include "clang-tidy/tool/ClangTidyMain.h"
#include "report/Print.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"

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
static cl::opt<bool> EveryPass(
    "every-pass", cl::cat(Category),
    cl::desc("Parse for each target, even those that see the same code"));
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

/// The arguments, less the inputs and what would change or write files.
static Words reproducer(ArrayRef<const char *> Line) {
  Words Kept;
  for (unsigned I = 0; I < Line.size(); ++I) {
    const StringRef Name = StringRef(Line[I]).ltrim('-');
    const bool IsPath = any_of(seq<unsigned>(Paths.size()), [&](unsigned P) {
      return Paths.getPosition(P) == I;
    });
    if (I > 0 && Name == "export-fixes")
      ++I;
    else if (I == 0 || !(IsPath || Name.starts_with("export-fixes=") ||
                         Name == "fix" || Name.starts_with("fix-")))
      Kept.emplace_back(Line[I]);
  }
  return Kept;
}

std::optional<Options> parseOptions(int Argc, const char **Argv) {
  const ArrayRef<const char *> Line(Argv, Argc);
  const ArrayRef<const char *> Own =
      Line.take_until([](StringRef Word) { return Word == "--"; });
  showOnlyOurOptions();
  cl::AddExtraVersionPrinter([](raw_ostream &Out) {
    Out << "cuda-tidy version " CUDA_TIDY_VERSION "\n";
  });
  if (!cl::ParseCommandLineOptions(
          static_cast<int>(Own.size()), Argv,
          "clang-tidy for projects built with nvcc, for every target GPU\n\n"
          "  cuda-tidy -p build\n"
          "  cuda-tidy --arch=sm_61,sm_86 --fix kernels/ -- nvcc -Iinclude\n",
          &errs()))
    return std::nullopt;
  if (Timeout < 0) {
    printError("--timeout cannot be negative");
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
