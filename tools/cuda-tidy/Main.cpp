// cuda-tidy: read the commands, analyse each for every target, merge, report
// and fix.

#include "Conclude.h"
#include "ExitStatus.h"
#include "Log.h"
#include "LowestTarget.h"
#include "Migrate.h"
#include "Queries.h"
#include "link/LinkStep.h"
#include "manual/Explain.h"
#include "manual/Help.h"
#include "report/BuildStamp.h"
#include "report/Describe.h"
#include "report/Failures.h"
#include "report/Missing.h"
#include "report/Print.h"
#include "report/StatedTargets.h"
#include "shard/RunShard.h"
#include "stock/StockDatabase.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include <sys/times.h>
#include <unistd.h>

using namespace llvm;
using namespace cuda_tidy;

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

/// Of this process and the workers that have ended.
static double cpuSeconds() {
  tms Used{};
  times(&Used);
  return double(Used.tms_utime + Used.tms_stime + Used.tms_cutime +
                Used.tms_cstime) /
         sysconf(_SC_CLK_TCK);
}

static int lint(const Options &Given, const Configuration &Config,
                const Inputs &Found) {
  // Before the analysis, so that a bad baseline costs no time.
  Baseline Known;
  if (!Given.Baseline.empty() || sys::fs::exists(Given.BaselineToWrite))
    if (Error Failure =
            readBaseline(Given.Baseline.empty() ? Given.BaselineToWrite
                                                : Given.Baseline)
                .moveInto(Known))
      return fail(std::move(Failure));

  const auto Start = std::chrono::system_clock::now();
  Session Run(Given, Config);
  auto [Outcomes, Informants] =
      Given.Part ? runShard(*Given.Part, Run, Given, Config, Found)
                 : ShardOutcomes{Run.runAll(Found), {}};
  explainWhatIsMissing(Outcomes, Found);
  const double BeforeLink = cpuSeconds();
  Linked Whole =
      linkOutcomes(Run, Outcomes, Informants, Found, Given.Part.has_value());
  noteStatedTargets(Whole.Findings, Found.BuildFiles);
  if (tidyFlag("enable-check-profile"))
    errs() << formatv("cuda-tidy: the link step took {0:f2} of {1:f2} CPU "
                      "seconds; up to {2} ran at once\n",
                      cpuSeconds() - BeforeLink, cpuSeconds(),
                      counted(Given.Limits.processes(), "worker"));
  const int Status = conclude(Given, Config, Known, Outcomes, std::move(Whole));
  if (Status == Analysed && !Given.Stamp.empty())
    if (Error Failure = writeBuildStamp(Given, Outcomes, Start))
      return fail(createStringError("cannot record the run: " +
                                    toString(std::move(Failure))));
  return Status;
}

static int run(int Argc, const char **Argv) {
  const std::optional<Options> Given = parseOptions(Argc, Argv);
  if (!Given)
    return NotAnalysed;
  if (Given->Help) {
    printHelp();
    return Analysed;
  }
  if (Given->Explain) {
    Error Failure = explainCheck(*Given->Explain, outs());
    return Failure ? fail(std::move(Failure)) : Analysed;
  }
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
  const Strings &Paths = Given->Input.Paths;
  std::string Subject = absolutePath(Paths.empty() ? "." : Paths.front());
  if (sys::fs::is_directory(Subject))
    Subject += "/-";
  if (const std::optional<int> Status = answerQuery(*Config, Subject))
    return *Status;

  Expected<Inputs> Found = findInputs(Given->Input);
  if (!Found)
    return fail(Found.takeError());
  Config->addFiles(Found->Generated);
  if (!Found->Origin.empty() && !tidyFlag("quiet"))
    errs() << "cuda-tidy: " << asLogText(Found->Origin) << "\n";
  if (!Given->EmitFolder.empty())
    return emitCommands(*Given, *Config, *Found);
  if (Given->MinArch)
    return reportLowestTarget(*Given, *Config, *Found);
  if (Given->Migrate)
    return migrate(*Given, *Config, *Found);
  return lint(*Given, *Config, *Found);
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
