#include "run/Analyse.h"
#include "run/ExplainedErrors.h"
#include "run/Merge.h"
#include "run/PassPlan.h"
#include "run/PassRunner.h"
#include "run/Serialize.h"
#include "run/Workers.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"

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

/// The rest of the group may well declare what one pass misses.
static void nameTargetOfErrors(JobResult &Pass, Side S) {
  for (Finding &F : make_filter_range(Pass.Findings, isCompileError))
    F.Targets = S ? TargetList{*S} : TargetList();
}

static void addPass(JobResult &Total, JobResult Pass) {
  std::move(Pass.Findings.begin(), Pass.Findings.end(),
            std::back_inserter(Total.Findings));
  Total.Matters.add(Pass.Matters);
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

/// The driver holds the clauses of all files at once, and each pass and each
/// call of a function repeats most of them.
static void dropRepeatedClauses(JobResult &Total) {
  StringSet<> Seen;
  for (UnitSummary &Unit : Total.Summaries)
    erase_if(Unit.Clauses, [&](const Clause &C) {
      return !Seen.insert(serialize(C)).second;
    });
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

static JobResult runGroup(const Job &J, PassRunner &Passes, const Group &G) {
  const Coverage &Covered = G.Covered;
  // The toolkit declares least for the lowest target, so that shows errors.
  const Side First =
      Covered.Targets.empty() || !J.isCuda() ? Side() : Covered.Targets.front();
  JobResult Pass = Passes.run(First, Covered, G.SharesLibraries);
  // An error hides the code around it, which the last of the group may see.
  const Side Last = Covered.Host ? Side() : Covered.Targets.back();
  if (Last == First || none_of(Pass.Findings, isCompileError)) {
    nameTargetOfErrors(Pass, First);
    return Pass;
  }
  JobResult Again = Passes.run(Last, Covered, /*SharesLibraries=*/false);
  // The host has judged its own code, so a target's errors there do not count.
  if (Covered.Host && none_of(Again.Findings, isCompileError))
    if (JobResult Alone = Passes.run(First, {/*Host=*/false, Covered.Targets},
                                     /*SharesLibraries=*/false);
        none_of(Alone.Findings, isCompileError))
      Pass = std::move(Alone);
  dropGapsThatOtherFills(Pass, Again);
  dropGapsThatOtherFills(Again, Pass);
  nameTargetOfErrors(Pass, First);
  nameTargetOfErrors(Again, Last);
  addPass(Pass, std::move(Again));
  return Pass;
}

/// Fills in the \p Results that are missing, on up to \p Cores at once.
static void runGroups(MutableArrayRef<std::optional<JobResult> *> Results,
                      unsigned Cores, Snapshot &Files,
                      function_ref<JobResult(size_t)> Run) {
  if (Cores > 1 && Results.size() > 1)
    runInWorkers(
        Results.size(), {Cores},
        [&](size_t Index) {
          const std::string Result = serialize(Run(Index));
          return toBytes(Files.observations(), Result);
        },
        [&](size_t Index, Expected<std::string> Bytes) {
          std::vector<Observation> Seen;
          std::string Result;
          if (fromBytes(expectedToOptional(std::move(Bytes)).value_or(""), Seen,
                        Result) &&
              Files.adopt(Seen))
            *Results[Index] = deserialize(Result);
        });
  // A pass that has crashed does so again here, and is reported as the file's.
  for (const auto [Index, Result] : enumerate(Results))
    if (!*Result)
      *Result = Run(Index);
}

static JobResult runPasses(const Job &J, const TidySettings &Settings,
                           const IntrusiveRefCntPtr<Snapshot> &Files,
                           const Store *Cache, unsigned Cores) {
  Libraries Read(J, Files, Cache, /*WatchesAll=*/!Settings.IgnoresLibraries);
  PassRunner Passes(J, Settings, Files, Read, Cache);
  std::map<std::string, std::optional<JobResult>> ByGroup;
  const auto ResultOf = [&](const Group &G) -> auto & {
    return ByGroup[toBytes(G.Covered.Host, targetNames(G.Covered.Targets),
                           G.SharesLibraries)];
  };
  for (Differences Known;;) {
    const std::vector<Group> Plan =
        Settings.EveryPass
            ? everyPass(J)
            : planPasses(J, Read, Known, Settings.IgnoresLibraries);
    const auto New =
        filter_to_vector(Plan, [&](const Group &G) { return !ResultOf(G); });
    auto Results =
        map_to_vector(New, [&](const Group &G) { return &ResultOf(G); });
    runGroups(Results, Cores, *Files, [&](size_t Index) {
      JobResult Result = runGroup(J, Passes, New[Index]);
      Read.releaseOtherSides();
      return Result;
    });
    bool IsFinal = true;
    for (const Group &G : Plan)
      IsFinal &= !Known.add(ResultOf(G)->Matters);
    if (!IsFinal)
      continue;
    JobResult Total;
    for (const Group &G : Plan)
      addPass(Total, std::move(*ResultOf(G)));
    return Total;
  }
}

JobResult analyse(const Job &J, const TidySettings &Settings,
                  const IntrusiveRefCntPtr<Snapshot> &Files, const Store *Cache,
                  unsigned Cores) {
  // Profiles would mingle.
  JobResult Total =
      runPasses(J, Settings, Files, Settings.IgnoresLibraries ? Cache : nullptr,
                Settings.Profile ? 1 : Cores);
  dropRepeatedClauses(Total);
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
    // Host code serves every target, whichever of them its pass has covered.
    if (!F.NamesTargets && isAboutHostCode(F))
      F.Targets = J.Targets;
    // A finding in device code holds for all when it holds for every target.
    F.NamesTargets |= !isCompileError(F) && !F.isConfigurationProblem() &&
                      !isAboutHostCode(F) && F.Targets != J.Targets;
  }
  return Total;
}

} // namespace cuda_tidy
