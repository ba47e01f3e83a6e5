// What launches give a kernel: its grid, its block and its arguments.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_LAUNCHFACTS_H
#define CUDA_TIDY_ANALYSIS_VALUE_LAUNCHFACTS_H

#include "analysis/link/UnitSummary.h"
#include "analysis/value/Launches.h"

namespace cuda_tidy {

/// What \p L makes of \p T, if that is a launch index or a parameter.
std::optional<Fact> factIn(const LaunchFacts &L, const Term &T);

/// \p L has a kernel.
LaunchFacts factsOf(Unit &U, const Launch &L);

class KernelLaunches {
public:
  explicit KernelLaunches(Unit &U);

  /// Those of other files too, if the link step has given them.
  llvm::ArrayRef<LaunchFacts> of(const Function &Kernel);

private:
  Unit &U;
  llvm::DenseMap<const Function *, llvm::SmallVector<const Launch *, 1>>
      Written;
  std::map<const Function *, std::vector<LaunchFacts>> Known;
};

/// Holds for the `k<N>` of `if (N > 4) k<N><<<1, N>>>();` with a small `N`.
bool isLaunchedOnlyInDeadCode(Unit &U, const Function &Kernel);

} // namespace cuda_tidy

#endif
