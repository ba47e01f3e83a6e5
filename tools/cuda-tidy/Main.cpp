// cuda-tidy: read the commands, analyse each for every target, merge, report
// and fix.

#include "ExitStatus.h"
#include "LowestTarget.h"
#include "report/Describe.h"
#include "report/FixOutput.h"
#include "report/Print.h"
#include "run/Merge.h"
#include "shard/RunShard.h"
#include "stock/StockDatabase.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/InitLLVM.h"

using namespace llvm;
using namespace cuda_tidy;

static int fail(Error Failure) {
  printError(toString(std::move(Failure)));
  return NotAnalysed;
}

static std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

/// Gives each cause once, with its files, and returns how many files failed.
static size_t reportFailures(ArrayRef<Outcome> Outcomes,
                             StringRef Fate = "not analysed") {
  MapVector<StringRef, SmallVector<const Outcome *>> ByCause;
  StringSet<> Failed;
  for (const Outcome &O : Outcomes)
    if (!O.Result.Failure.empty() && Failed.insert(identityOf(O.File)).second)
      ByCause[O.Result.Failure].push_back(&O);
  for (const auto &[Cause, Group] : ByCause) {
    printError((Group.size() == 1 ? "'" + Group[0]->File + "' was"
                                  : counted(Group.size(), "file") + " were") +
               " " + Fate + ": " + Cause);
    for (const Outcome *O : Group) {
      if (Group.size() > 1)
        errs() << "  " << O->File << "\n";
      if (!O->Reproducer.empty())
        errs() << "  to reproduce: " << O->Reproducer << "\n";
    }
  }
  return Failed.size();
}

namespace {

struct FixOutcome {
  unsigned Fixed = 0;
  bool HadProblems = false;
};

} // namespace

static FixOutcome fixOrDiff(const Options &Given, const Configuration &Config,
                            ArrayRef<Finding> Findings, ArrayRef<ReadFile> Read,
                            FixPolicy Policy) {
  const FixPlan Plan = planFixes(Findings, Read, Policy, [&](StringRef File) {
    const auto Settings = expectedToOptional(Config.settingsFor(File));
    return Settings ? Settings->Options.FormatStyle.value_or("none") : "none";
  });
  for (const std::string &Refusal : Plan.Refusals)
    printError(Refusal);
  if (Given.Diff) {
    printPatch(Plan.Changes, outs());
    outs().flush();
    return {0, !Plan.Refusals.empty()};
  }
  FixOutcome Result{Plan.FixCount, !Plan.Refusals.empty()};
  runUninterrupted([&] {
    if (Error Failure = writeChanges(Plan.Changes)) {
      printError("cannot write the fixes: " + toString(std::move(Failure)));
      Result = {0, true};
    }
  });
  return Result;
}

static int report(const Options &Given, const Configuration &Config,
                  std::vector<Outcome> Outcomes) {
  std::vector<Finding> Findings;
  std::vector<ReadFile> Read;
  StringSet<> Files;
  for (Outcome &O : Outcomes) {
    std::move(O.Result.Findings.begin(), O.Result.Findings.end(),
              std::back_inserter(Findings));
    append_range(Read, O.Result.Read);
    Files.insert(identityOf(O.File));
  }
  const FixPolicy Policy{tidyFlag("fix-notes"), tidyFlag("fix-errors")};
  Findings = mergeFindings(std::move(Findings));
  dropUnusableFixes(Findings, Read, Policy);

  // A shard may have no files.
  const std::string FirstFile = Outcomes.empty() ? "" : Outcomes.front().File;
  if (!Given.Diff && !Outcomes.empty()) {
    const auto Settings = expectedToOptional(Config.settingsFor(FirstFile));
    printFindings(Findings,
                  Settings ? Settings->Options.UseColor : std::nullopt,
                  Config.files());
  }
  bool HadProblems = false;
  if (const auto Path = tidyOption<std::string>("export-fixes"))
    if (Error Failure = exportFindings(withDistinctEdits(Findings, Policy),
                                       FirstFile, *Path))
      HadProblems = fail(createStringError("cannot export the fixes: " +
                                           toString(std::move(Failure))));
  const bool Fixes = tidyFlag("fix") || Policy.UseNotes || Policy.DespiteErrors;
  const FixOutcome Fixing =
      Fixes || Given.Diff ? fixOrDiff(Given, Config, Findings, Read, Policy)
                          : FixOutcome();

  const size_t Failed = reportFailures(Outcomes);
  const auto IsFinding = [](const Finding &F) {
    return F.Level != Finding::Severity::CompileError &&
           !F.isConfigurationProblem();
  };
  if (!tidyFlag("quiet") || Failed > 0) {
    errs() << "cuda-tidy: " << counted(Files.size() - Failed, "file")
           << " analysed, " << Failed << " not analysed, "
           << counted(count_if(Findings, IsFinding), "finding") << ", "
           << count_if(
                  Findings,
                  [&](const Finding &F) { return !editsOf(F, Policy).empty(); })
           << " fixable";
    if (Fixes && !Given.Diff)
      errs() << ", " << Fixing.Fixed << " fixed";
    errs() << "\n";
  }
  if (Failed > 0 || HadProblems || Fixing.HadProblems)
    return NotAnalysed;
  return any_of(Findings,
                [](const Finding &F) {
                  return F.Level == Finding::Severity::WarningAsError;
                })
             ? FoundErrors
             : Analysed;
}

static int reportLowestTarget(const Options &Given, const Configuration &Config,
                              const Inputs &Found) {
  const LowestTarget Answer = findLowestTarget(Given, Config, Found);
  if (Answer.Failures.empty())
    outs() << "lowest target: "
           << (Answer.Lowest ? Answer.Lowest->name() : "none") << "\n";
  printFindings(Answer.Reasons, tidyOption<bool>("use-color"), Config.files());
  return reportFailures(Answer.Failures) > 0 ? NotAnalysed : Analysed;
}

static int emitCommands(const Options &Given, const Configuration &Config,
                        const Inputs &Found) {
  Expected<EmittedDatabase> Emitted = emitDatabase(Given, Config, Found);
  if (!Emitted)
    return fail(createStringError("cannot write the commands: " +
                                  toString(Emitted.takeError())));
  const size_t Failed = reportFailures(Emitted->Failures, "left out");
  if (Emitted->Entries > 0 && !tidyFlag("quiet"))
    errs() << "cuda-tidy: " << counted(Emitted->Entries, "command")
           << " written to '" << Emitted->Path << "'\n";
  return Failed > 0 ? NotAnalysed : Analysed;
}

static int describe(const Options &Given) {
  // The table needs no toolkit; without one it answers for the newest.
  const std::optional<Toolkit> Installed =
      expectedToOptional(ToolkitFinder(Given.CudaPath).find({}));
  const ToolkitVersion Version =
      Installed ? Installed->Version : newestToolkit();
  if (Given.DescribeArch)
    if (Error Failure = describeTargets(*Given.DescribeArch, Version, outs()))
      return fail(std::move(Failure));
  if (Given.DescribeFeature)
    if (Error Failure =
            describeFeature(*Given.DescribeFeature, Version, outs()))
      return fail(std::move(Failure));
  return Analysed;
}

static int run(int Argc, const char **Argv) {
  const std::optional<Options> Given = parseOptions(Argc, Argv);
  if (!Given)
    return NotAnalysed;
  if (Given->DescribeArch || Given->DescribeFeature)
    return describe(*Given);
  Expected<Configuration> Config = Configuration::create();
  if (!Config)
    return fail(Config.takeError());
  if (Given->Architectures) {
    Expected<TargetSpec> Spec = TargetSpec::parse(*Given->Architectures);
    if (!Spec || Spec->empty())
      return fail(Spec ? createStringError("--arch names no GPU architecture")
                       : Spec.takeError());
  }

  // A query about a folder is one about the files in it.
  const Words &Paths = Given->Input.Paths;
  std::string Subject = absolutePath(Paths.empty() ? "." : Paths.front());
  if (sys::fs::is_directory(Subject))
    Subject += "/-";
  if (const std::optional<int> Status = Config->answerQuery(Subject))
    return *Status;

  Expected<Inputs> Found = findInputs(Given->Input);
  if (!Found)
    return fail(Found.takeError());
  if (!Given->EmitFolder.empty())
    return emitCommands(*Given, *Config, *Found);
  if (Given->Part)
    return report(*Given, *Config,
                  runShard(*Given->Part, *Given, *Config, *Found));
  if (Given->MinArch)
    return reportLowestTarget(*Given, *Config, *Found);
  return report(*Given, *Config, Session(*Given, *Config).runAll(*Found));
}

int main(int Argc, const char **Argv) {
  const InitLLVM Init(Argc, Argv, /*InstallPipeSignalExitHandler=*/false);
  setBugReportMsg("");
  surviveClosedStreams();
  int Status = run(Argc, Argv);
  outs().flush();
  // A reader such as `head` may leave early; a full disk is a fault.
  if (const std::error_code Failure = outs().error();
      Failure && Failure != std::errc::broken_pipe)
    Status = fail(
        createStringError("cannot write the output: " + Failure.message()));
  outs().clear_error();
  errs().clear_error();
  return Status;
}
