// What launches give a kernel: its grid, its block and its arguments.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_LAUNCHFACTS_H
#define CUDA_TIDY_ANALYSIS_VALUE_LAUNCHFACTS_H

#include "analysis/value/Launches.h"

namespace cuda_tidy {

/// Plain data, so that it can cross files.
struct LaunchFacts {
  /// One for each axis.
  std::vector<Fact> Grid, Block;
  /// One for each parameter.
  std::vector<Fact> Arguments;
  /// The parameters that are given the block's width.
  std::vector<unsigned> BlockWidths;
  /// Whether the grid is computed, and may be large.
  bool GridFollowsData = false;
  /// Whether a function of another file returns it. Such a helper often caps
  /// it.
  bool IsSizedElsewhere = false;

  /// For a launch index or a parameter.
  std::optional<Fact> of(const Term &T) const;
};

/// \p L has a kernel.
LaunchFacts factsOf(Unit &U, const Launch &L);

class KernelLaunches {
public:
  explicit KernelLaunches(Unit &U);

  /// Empty if none is in sight.
  llvm::ArrayRef<LaunchFacts> of(const Function &Kernel);

private:
  Unit &U;
  llvm::DenseMap<const Function *, llvm::SmallVector<const Launch *, 1>>
      Written;
  std::map<const Function *, std::vector<LaunchFacts>> Known;
};

} // namespace cuda_tidy

#endif
