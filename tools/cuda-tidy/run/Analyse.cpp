#include "run/Analyse.h"
#include "run/Merge.h"
#include "run/PassPlan.h"
#include <map>

using namespace llvm;

namespace cuda_tidy {

static bool isCompileError(const Finding &F) {
  return F.Level == Finding::Severity::CompileError;
}

static bool isAboutHostCode(const Finding &F) {
  static constexpr StringRef Names[] = {
#define CUDA_CHECK(Class, Name)
#define CUDA_HOST_CHECK(Class, Name) Name,
#include "Checks.def"
  };
  return is_contained(Names, F.Check);
}

/// \p F is on the line of \p Error.
static bool explains(const Finding &F, const Finding &Error) {
  // The finding starts at the qualifier of `::atomicAdd`, the error after it.
  constexpr unsigned QualifierLength = 2;
  const Span &At = F.Main.Where, &ErrorAt = Error.Main.Where;
  if (F.Check == "cuda-atomic-arch-support")
    return ErrorAt.Offset - At.Offset <= QualifierLength &&
           StringRef(Error.Main.Text).contains("'atomic");
  // A missing type or namespace makes clang stumble further along the line.
  return F.Check == "cuda-removed-api" ||
         (F.Check == "cuda-intrinsic-arch-support" && !Error.Targets.empty() &&
          is_contained(F.Targets, Error.Targets.front()));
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
    if (Cache) {
      const Scan &Found = Scans.scan(S);
      const std::vector<Layer> Layers =
          precompile(Clang, S, Found.LanguageFlags, Found.Movable, *Cache);
      std::optional<JobResult> Quick = runPatched(S, Covered, Layers);
      // An error may come from the changed order, or read otherwise in it.
      if (Quick &&
          (Layers.empty() || (Quick->Failure.empty() &&
                              none_of(Quick->Findings, isCompileError))))
        return std::move(*Quick);
    }
    return runPatched(S, Covered, {})
        .value_or(JobResult{{}, {}, "it was read out of order"});
  }

private:
  /// Parses again for as long as errors lead to new patches.
  std::optional<JobResult> runPatched(Side S, const Coverage &Covered,
                                      ArrayRef<Layer> Layers) {
    std::optional<JobResult> Result;
    do
      Result = runTidyPass(Clang, Settings, S, Covered, Layers);
    while (Clang.patches().commit());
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
  if (Total.Failure.empty())
    Total.Failure = Pass.Failure;
}

/// Any pass may explain an error: the host's has no targets to report for.
static void dropExplainedErrors(std::vector<Finding> &Findings,
                                vfs::FileSystem &Files) {
  StringMap<std::unique_ptr<MemoryBuffer>> Texts;
  const auto LineOf = [&](const Finding &F) {
    const Span &At = F.Main.Where;
    const auto [Entry, IsNew] = Texts.try_emplace(At.File);
    if (IsNew)
      if (auto Text = Files.getBufferForFile(At.File))
        Entry->second = std::move(*Text);
    return std::pair(Entry->first(),
                     Entry->second
                         ? Entry->second->getBuffer().rfind('\n', At.Offset)
                         : At.Offset);
  };
  if (none_of(Findings, isCompileError))
    return;
  std::map<std::pair<StringRef, size_t>, std::vector<Finding>> Checked;
  for (const Finding &F : Findings)
    if (!isCompileError(F))
      Checked[LineOf(F)].push_back(F);
  erase_if(Findings, [&](const Finding &Error) {
    return isCompileError(Error) &&
           any_of(Checked[LineOf(Error)],
                  [&](const Finding &F) { return explains(F, Error); });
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
    const JobResult Pass = Passes.run(First, Group);
    addPass(Total, Pass, First);
    // An error hides the code around it, which the last of the group may see.
    const Side Last = Group.Host ? Side() : Group.Targets.back();
    if (!(Last == First) && any_of(Pass.Findings, isCompileError))
      addPass(Total, Passes.run(Last, Group), Last);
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
