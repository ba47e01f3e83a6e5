#include "LowestTarget.h"
#include "run/Merge.h"

using namespace llvm;

namespace cuda_tidy {

/// Every row of the table, with its `a` form.
/// A swapped launch, say, is a fault on every target and rules out none.
static bool rulesOut(const Finding &F, Target T) {
  return !isCompileError(F) && is_contained(F.Targets, T) &&
         (F.NamesTargets || F.Check == "cuda-atomic-arch-support");
}

static std::vector<Finding>
collect(ArrayRef<Outcome> Outcomes, Target T,
        function_ref<bool(const Finding &)> Wanted) {
  std::vector<Finding> Found;
  for (const Outcome &O : Outcomes)
    copy_if(O.Result.Findings, std::back_inserter(Found), Wanted);
  for (Finding &F : Found)
    F.Targets = {T};
  return mergeFindings(std::move(Found));
}

LowestTarget findLowestTarget(Options Given, const Configuration &Config,
                              const Inputs &Found) {
  Given.OnlyChecks =
      "-*,cuda-atomic-arch-support,cuda-intrinsic-arch-support,cuda-*-limits";
  Given.Architectures = targetNames(targetsOfAllGpus());
  Session Run(Given, Config);
  const std::vector<Outcome> Survey = Run.runAll(Found);

  // A compile error speaks for one target only, so the files that had any are
  // tried on each target that the findings leave open.
  StringSet<> Failed;
  for (const Outcome &O : Survey)
    if (!O.Result.Failure.empty())
      Failed.insert(O.File);
  std::vector<clang::tooling::CompileCommand> Doubtful;
  copy_if(
      concat<const clang::tooling::CompileCommand>(Found.Commands, Found.Loose),
      std::back_inserter(Doubtful),
      [&](const auto &Entry) { return Failed.contains(Entry.Filename); });

  LowestTarget Result;
  for (const Target T : targetsOfAllGpus()) {
    std::vector<Finding> Reasons =
        collect(Survey, T, [&](const Finding &F) { return rulesOut(F, T); });
    if (Reasons.empty()) {
      Given.Architectures = T.name();
      Result.Failures = Run.run(Doubtful);
      erase_if(Result.Failures,
               [](const Outcome &O) { return O.Result.Failure.empty(); });
      if (Result.Failures.empty()) {
        Result.Lowest = T;
        break;
      }
      Reasons = collect(Result.Failures, T, isCompileError);
      // A missing file or a crash is the same on every target.
      if (Reasons.empty())
        return {std::nullopt, {}, std::move(Result.Failures)};
    }
    Result.Reasons = std::move(Reasons);
  }
  return Result;
}

} // namespace cuda_tidy
