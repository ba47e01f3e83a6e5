#include "run/Analyse.h"
#include "parse/RemovedNames.h"
#include "run/ExplainedErrors.h"
#include "run/Merge.h"
#include "run/PassPlan.h"

using namespace llvm;

namespace cuda_tidy {

static bool isAboutHostCode(const Finding &F) {
  static constexpr StringRef Names[] = {
#define CUDA_CHECK(Class, Name, Kind)
#define CUDA_HOST_CHECK(Class, Name, Kind) Name,
#include "Checks.def"
  };
  return is_contained(Names, F.Check);
}

static bool compiles(const JobResult &Pass) {
  return Pass.Failure.empty() && none_of(Pass.Findings, isCompileError);
}

namespace {

/// Runs a job's passes, each by the quickest way that gives the same result.
class PassRunner {
public:
  PassRunner(const Job &J, const TidySettings &Settings,
             const FileSystem &Files, const Store *Cache)
      : Clang(J, Files), Scans(Clang), Settings(Settings),
        Cache(Settings.IgnoresLibraries ? Cache : nullptr) {}

  std::vector<Coverage> plan() {
    return planPasses(Clang.job(), Scans, Settings.EveryPass);
  }

  JobResult run(Side S, const Coverage &Covered) {
    std::vector<Layer> Layers;
    if (Cache) {
      const Scan &Found = Scans.scan(S);
      Layers = precompile(Clang, S, Found.LanguageFlags, Found.Movable, *Cache);
    }
    // An error may come from the changed order, or read otherwise in it.
    if (!Layers.empty()) {
      Patches Before = Clang.patches();
      if (std::optional<JobResult> Quick = runPatched(S, Covered, Layers);
          Quick && compiles(*Quick) &&
          (!Quick->MayHideLibraryError || Cache->load(Layers.back().OrderKey)))
        return std::move(*Quick);
      // So may the patches that its errors led to.
      Clang.patches() = std::move(Before);
    }
    JobResult Plain = runPlain(S, Covered);
    // That settles it for all code that starts the same way.
    if (!Layers.empty() && compiles(Plain))
      Cache->save(Layers.back().OrderKey, "");
    return Plain;
  }

private:
  /// Parses again with the removed names that it misses. Their errors are kept,
  /// for a finding to replace.
  JobResult runPlain(Side S, const Coverage &Covered) {
    SmallVector<const RemovedApi *> StandIns;
    std::vector<Finding> Errors;
    while (true) {
      JobResult Result =
          runPatched(S, Covered, {}, StandIns)
              .value_or(JobResult{{}, {}, "it was read out of order"});
      const size_t Known = StandIns.size();
      for (const Finding &F : Result.Findings)
        if (const RemovedApi *Api = findRemovedApi(missingName(F));
            Api && canDeclare(*Api) &&
            !is_contained(ArrayRef(StandIns).take_front(Known), Api)) {
          Errors.push_back(F);
          if (!is_contained(StandIns, Api))
            StandIns.push_back(Api);
        }
      if (StandIns.size() == Known) {
        append_range(Result.Findings, Errors);
        return Result;
      }
    }
  }

  /// Parses again for as long as errors lead to new patches.
  std::optional<JobResult>
  runPatched(Side S, const Coverage &Covered, ArrayRef<Layer> Layers,
             ArrayRef<const RemovedApi *> StandIns = {}) {
    std::optional<JobResult> Result;
    do
      Result = runTidyPass(Clang, Settings, S, Covered, Layers, StandIns);
    while (Clang.patches().commit());
    if (Result && !Covered.Host)
      erase_if(Result->Findings, isDeviceCallOnHost);
    return Result;
  }

  Frontend Clang;
  Scanner Scans;
  const TidySettings &Settings;
  const Store *Cache;
};

} // namespace

static void addPass(JobResult &Total, JobResult Pass, Side S) {
  for (Finding &F : Pass.Findings) {
    // The rest of the group may well declare what this pass misses.
    if (isCompileError(F))
      F.Targets = S ? TargetList{*S} : TargetList();
    Total.Findings.push_back(std::move(F));
  }
  append_range(Total.Read, Pass.Read);
  append_range(Total.NoLints, Pass.NoLints);
  append_range(Total.Silenced, Pass.Silenced);
  append_range(Total.Objections, Pass.Objections);
  for (UnitSummary &Unit : Pass.Summaries)
    if (Total.Summaries.empty() ||
        serialize(Total.Summaries.back()) != serialize(Unit))
      Total.Summaries.push_back(std::move(Unit));
  for (UsesInFile &Uses : Pass.Uses)
    if (!is_contained(Total.Uses, Uses))
      Total.Uses.push_back(std::move(Uses));
  if (Total.Failure.empty())
    Total.Failure = Pass.Failure;
}

/// A function that one parse of a group loses is analysed if the other has it.
static void dropGapsThatOtherFills(JobResult &Pass, const JobResult &Other) {
  erase_if(Pass.Findings, [&](const Finding &F) {
    const Span &At = F.Main.Where;
    return F.Check == NotAnalysedCheckName &&
           StringRef(F.Main.Text).ends_with(CompileErrorCause) &&
           none_of(Other.Findings, [&](const Finding &Same) {
             return Same.Main.Text == F.Main.Text &&
                    Same.Main.Where.Offset == At.Offset &&
                    Same.Main.Where.File == At.File;
           });
  });
}

JobResult analyse(const Job &J, const TidySettings &Settings,
                  const FileSystem &Files, const Store *Cache) {
  PassRunner Passes(J, Settings, Files, Cache);
  JobResult Total;
  for (const Coverage &Group : Passes.plan()) {
    // The toolkit declares least for the lowest target, so that shows errors.
    const Side First =
        Group.Targets.empty() || !J.isCuda() ? Side() : Group.Targets.front();
    JobResult Pass = Passes.run(First, Group);
    // An error hides the code around it, which the last of the group may see.
    const Side Last = Group.Host ? Side() : Group.Targets.back();
    if (Last == First || none_of(Pass.Findings, isCompileError)) {
      addPass(Total, std::move(Pass), First);
      continue;
    }
    JobResult Again = Passes.run(Last, Group);
    dropGapsThatOtherFills(Pass, Again);
    dropGapsThatOtherFills(Again, Pass);
    addPass(Total, std::move(Pass), First);
    addPass(Total, std::move(Again), Last);
  }

  dropExplainedErrors(Total.Findings, *Files);
  // The first error in reading order is the likeliest cause of the others.
  if (const auto Error = find_if(Total.Findings, isCompileError);
      Error != Total.Findings.end())
    Total.Failure =
        "it does not compile" +
        (Error->Targets.empty() ? "" : " for " + targetNames(Error->Targets)) +
        ": " + Error->Main.Text;
  Total.Findings = mergeFindings(std::move(Total.Findings));
  for (Finding &F : Total.Findings) {
    F.IsTrusted = Total.Failure.empty();
    // A finding in device code holds for all when it holds for every target.
    F.NamesTargets |= !isCompileError(F) && !F.isConfigurationProblem() &&
                      !isAboutHostCode(F) && F.Targets != J.Targets;
  }
  return Total;
}

} // namespace cuda_tidy
