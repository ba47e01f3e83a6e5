#include "Options.h"
#include "Log.h"
#include "clang-tidy/tool/ClangTidyMain.h"
#include "manual/Version.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Threading.h"
#include <cmath>

using namespace llvm;

namespace cuda_tidy {

static cl::OptionCategory InputGroup("Files and GPUs");
static cl::OptionCategory AnswerGroup("Questions");
static cl::OptionCategory OutputGroup("Output and CI");
static cl::OptionCategory SpeedGroup("Speed");

static cl::list<std::string>
    Paths(cl::Positional, cl::cat(InputGroup),
          cl::desc("[FILE or FOLDER...] [-- [nvcc] FLAGS...]"));
static cl::opt<std::string> BuildPath(
    "p", cl::cat(InputGroup), cl::value_desc("folder"),
    cl::desc("The folder that holds compile_commands.json or build.ninja"));
static cl::opt<std::string> BuildLog(
    "build-log", cl::cat(InputGroup), cl::value_desc("file"),
    cl::desc("Take the commands from the output of 'make -Bn' or of a verbose "
             "build"));
static cl::list<std::string>
    Architectures("arch", cl::cat(InputGroup), cl::value_desc("list"),
                  cl::desc("The GPUs to check for, such as sm_61,8.6,90a, in "
                           "place of the commands' own"));
static cl::opt<std::string> CudaPath(
    "cuda-path", cl::cat(InputGroup), cl::value_desc("folder"),
    cl::desc("The toolkit for commands that do not name nvcc by its path"));
static cl::opt<unsigned>
    Jobs("j", cl::cat(SpeedGroup), cl::Prefix, cl::value_desc("count"),
         cl::desc("How many parses to run at once (default: one for each core, "
                  "if the free memory allows)"));
static cl::opt<double> Timeout(
    "timeout", cl::cat(SpeedGroup), cl::init(600), cl::value_desc("seconds"),
    cl::desc("The time allowed for one file, 0 for no limit (default: 600)"));
static cl::opt<bool>
    Diff("diff", cl::cat(OutputGroup),
         cl::desc("Print the fixes as a patch, in place of the findings"));
static cl::opt<bool>
    Migrate("migrate", cl::cat(OutputGroup),
            cl::desc("Repair what keeps the code from building with CUDA 13, "
                     "and list what is left"));
static cl::opt<bool>
    Statistics("statistics", cl::cat(OutputGroup),
               cl::desc("Print counts by check, and what was not judged, in "
                        "place of the findings"));
static cl::opt<bool> StrictFlag(
    "strict", cl::cat(OutputGroup),
    cl::desc(
        "Also report what is true but pedantic, as the option Strict does"));
static cl::opt<bool>
    ReportUnused("report-unused-suppressions", cl::cat(OutputGroup),
                 cl::desc("Report each NOLINT for a CUDA check, and each "
                          "baseline entry, that silences nothing"));
static cl::opt<bool> MinArch("min-arch", cl::cat(AnswerGroup),
                             cl::desc("Print the lowest target that the code "
                                      "allows, and the lines that set it"));
static cl::opt<std::string>
    DescribeArch("describe-arch", cl::cat(AnswerGroup),
                 cl::value_desc("target"),
                 cl::desc("Print a target's limits and features"));
static cl::opt<std::string> DescribeFeature(
    "describe-feature", cl::cat(AnswerGroup), cl::value_desc("name"),
    cl::desc(
        "Print the lowest target of each form of a function or instruction"));
static cl::opt<bool> EveryPass(
    "every-pass", cl::cat(SpeedGroup),
    cl::desc("Parse for each target, even those that see the same code"));
static cl::opt<bool> NoCache("no-cache", cl::cat(SpeedGroup),
                             cl::desc("Neither read nor write the cache"));
static cl::opt<std::string> CacheFolder(
    "cache-dir", cl::cat(SpeedGroup), cl::value_desc("folder"),
    cl::desc("Where the cache lives (default: $XDG_CACHE_HOME/cuda-tidy)"));
static cl::opt<unsigned> CacheSize(
    "cache-size", cl::cat(SpeedGroup), cl::init(2048),
    cl::value_desc("megabytes"),
    cl::desc("The size that the cache is kept below (default: 2048)"));
static cl::opt<std::string>
    Part("shard", cl::cat(SpeedGroup), cl::value_desc("I/N"),
         cl::desc("Analyse part I of N of the files, counting from 1"));
static cl::opt<std::string> EmitFolder(
    "emit-compile-commands", cl::cat(OutputGroup), cl::value_desc("folder"),
    cl::desc("Write a compile_commands.json for stock clang-tidy and clangd, "
             "and analyse nothing"));
static cl::list<std::string>
    ExtraArgs("extra-arg", cl::cat(InputGroup), cl::value_desc("flag"),
              cl::desc("A clang flag to add after the translated command"));
static cl::list<std::string> ExtraArgsBefore(
    "extra-arg-before", cl::cat(InputGroup), cl::value_desc("flag"),
    cl::desc("A clang flag to add before the translated command"));
static cl::opt<std::string>
    Explain("explain", cl::cat(AnswerGroup), cl::value_desc("check"),
            cl::desc("Print what a check finds, why, and its options"));
static cl::opt<std::string>
    Format("output-format", cl::cat(OutputGroup), cl::init("text"),
           cl::value_desc("format"),
           cl::desc("text (default), sarif, github, gitlab, json or html"));
static cl::opt<std::string>
    Baseline("baseline", cl::cat(OutputGroup), cl::value_desc("file"),
             cl::desc("Leave out the findings that this file records"));
static cl::opt<std::string> BaselineToWrite(
    "write-baseline", cl::cat(OutputGroup), cl::value_desc("file"),
    cl::desc("Record today's findings in this file, for --baseline"));
static cl::opt<std::string>
    Stamp("stamp", cl::cat(OutputGroup), cl::value_desc("file"),
          cl::desc("Touch this file if the exit status is 0"));
static cl::opt<std::string> Depfile(
    "depfile", cl::cat(OutputGroup), cl::value_desc("file"),
    cl::desc("With --stamp, write a Make rule that names the files read"));

SmallVector<const cl::OptionCategory *> optionGroups() {
  return {&InputGroup, &AnswerGroup, &OutputGroup, &SpeedGroup,
          cl::getRegisteredOptions().lookup("checks")->Categories.front()};
}

StringRef programVersion() { return CUDA_TIDY_VERSION; }

static bool isGiven(StringRef Name) {
  return cl::getRegisteredOptions().lookup(Name)->getNumOccurrences() > 0;
}

/// The arguments, less the choice of inputs and what would change or write
/// files.
static Strings reproducer(ArrayRef<const char *> Line) {
  Strings Kept;
  for (unsigned I = 0; I < Line.size(); ++I) {
    const StringRef Word = Line[I];
    const StringRef Name =
        Word.starts_with("-") ? Word.ltrim('-').split('=').first : "";
    const bool IsPath = any_of(seq<unsigned>(Paths.size()), [&](unsigned P) {
      return Paths.getPosition(P) == I;
    });
    if (is_contained(
            {"export-fixes", "shard", "write-baseline", "stamp", "depfile"},
            Name))
      I += Word.contains('=') ? 0 : 1;
    else if (!IsPath &&
             !is_contained(
                 {"fix", "fix-notes", "fix-errors", "diff", "migrate"}, Name))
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

static std::optional<OutputFormat> parseFormat(StringRef Name) {
  return StringSwitch<std::optional<OutputFormat>>(Name)
      .Case("text", OutputFormat::Text)
      .Case("sarif", OutputFormat::Sarif)
      .Case("github", OutputFormat::GitHub)
      .Case("gitlab", OutputFormat::GitLab)
      .Case("json", OutputFormat::Json)
      .Case("html", OutputFormat::Html)
      .Default(std::nullopt);
}

static std::optional<std::string> conflict() {
  const struct {
    bool Applies;
    StringRef Reason;
    SmallVector<StringRef> Excluded;
  } Rules[] = {
      {isGiven("p"), "-p gives the commands", {"build-log"}},
      {Migrate, "--migrate needs every file", {"shard", "stamp"}},
      {Migrate,
       "--migrate chooses its checks and applies their fixes",
       {"checks", "min-arch", "emit-compile-commands", "export-fixes",
        "baseline", "write-baseline", "report-unused-suppressions"}},
      {MinArch, "--min-arch needs every file", {"shard"}},
      {MinArch,
       "--min-arch prints one answer",
       {"baseline", "write-baseline", "stamp"}},
      {!EmitFolder.empty(),
       "--emit-compile-commands analyses nothing",
       {"shard", "min-arch", "diff", "fix", "fix-notes", "fix-errors",
        "export-fixes", "baseline", "write-baseline", "stamp"}},
      {Format != "text",
       "--output-format prints findings",
       {"diff", "min-arch", "emit-compile-commands"}},
      {Statistics,
       "--statistics counts findings",
       {"min-arch", "emit-compile-commands"}},
      {ReportUnused,
       "--report-unused-suppressions needs every finding",
       {"line-filter", "min-arch", "emit-compile-commands", "write-baseline"}},
      {!BaselineToWrite.empty(),
       "--write-baseline records every finding as it is",
       {"baseline", "line-filter", "diff", "fix", "fix-notes", "fix-errors"}}};
  for (const auto &[Applies, Reason, Excluded] : Rules)
    if (const auto *Other = find_if(Excluded, isGiven);
        Applies && Other != Excluded.end())
      return (Reason + ", so it cannot be used with --" + *Other).str();
  return std::nullopt;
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
  if (!parseFormat(Format))
    return "--output-format needs text, sarif, github, gitlab, json or html, "
           "not '" +
           Format + "'";
  for (const cl::opt<std::string> *File :
       {&Baseline, &BaselineToWrite, &Stamp, &Depfile, &BuildLog})
    if (File->getNumOccurrences() > 0 && File->empty())
      return ("--" + File->ArgStr + " needs a file").str();
  if (!Depfile.empty() && Stamp.empty())
    return "--depfile needs --stamp, the target of its rule";
  return conflict();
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
  Options Result;
  // LLVM's own help sorts the groups by name, which puts clang-tidy's first.
  Result.Help = any_of(Own, [](StringRef Word) {
    return is_contained({"--help", "-help", "-h"}, Word);
  });
  if (Result.Help)
    return Result;
  cl::HideUnrelatedOptions(optionGroups());
  cl::AddExtraVersionPrinter(
      [](raw_ostream &Out) { printVersion(CudaPath, Out); });
  // LLVM answers as soon as it reads this option, and --cuda-path may follow.
  auto *const OwnEnd = Line.begin() + Own.size();
  if (auto *const Version =
          std::find(Line.begin(), OwnEnd, StringRef("--version"));
      Version != OwnEnd)
    std::rotate(Version, Version + 1, OwnEnd);
#ifdef CUDA_TIDY_WHEEL
  // LLVM would go on without the plugin, and pass the code.
  if (any_of(Own, [](StringRef Word) {
        return is_contained({"--load", "-load"}, Word.split('=').first);
      })) {
    printError("--load needs a cuda-tidy built against LLVM's shared "
               "libraries, and this one is from the wheel");
    return std::nullopt;
  }
#endif
  if (!cl::ParseCommandLineOptions(
          static_cast<int>(Own.size()), Own.data(),
          "clang-tidy for projects built with nvcc, for every target GPU\n",
          &errs()))
    return std::nullopt;
  if (const std::optional<std::string> Problem = usageProblem()) {
    printError(*Problem);
    return std::nullopt;
  }

  Result.Input = {Paths,          BuildPath, std::nullopt,
                  !Stamp.empty(), BuildLog,  CudaPath};
  if (Own.size() < Line.size())
    Result.Input.Flags.emplace(Line.begin() + Own.size() + 1, Line.end());
  if (!Architectures.empty())
    Result.Architectures = join(Architectures, ",");
  Result.CudaPath = CudaPath;
  Result.ExtraArgs = ExtraArgs;
  Result.ExtraArgsBefore = ExtraArgsBefore;
  Result.Limits = {hardware_concurrency(Jobs).compute_thread_count(),
                   std::chrono::duration<double>(Timeout.getValue()),
                   Jobs == 0 ? freeMemory() : 0};
  Result.Diff = Diff;
  Result.Migrate = Migrate;
  Result.Statistics = Statistics;
  Result.ReportUnused = ReportUnused;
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
  if (Explain.getNumOccurrences() > 0)
    Result.Explain = Explain;
  Result.Format = *parseFormat(Format);
  Result.Baseline = Baseline;
  Result.BaselineToWrite = BaselineToWrite;
  Result.Stamp = Stamp;
  Result.Depfile = Depfile;
  Result.Reproducer = reproducer(Own);
  return Result;
}

int runStockClangTidy(const Strings &Arguments) {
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
