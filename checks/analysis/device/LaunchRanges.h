// How large a value can be in the launches that the unit shows.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_LAUNCHRANGES_H
#define CUDA_TIDY_ANALYSIS_DEVICE_LAUNCHRANGES_H

#include "analysis/value/Launches.h"
#include "analysis/value/Term.h"

namespace cuda_tidy {

class LaunchRanges {
public:
  explicit LaunchRanges(Unit &U);

  /// Whether launches are known to run \p F, and in all of them its \p Product
  /// stays within its type, or the grid is another file's choice.
  bool fits(const Function &F, const Term &Product);

  /// Whether \p Kernel is launched, and always with a grid that is computed and
  /// may be large.
  bool gridFollowsData(const Function &Kernel);

private:
  Interval rangeIn(const Launch &L, const Term &T, unsigned Depth);

  Unit &U;
  llvm::DenseMap<const Function *, llvm::SmallVector<const Launch *, 1>>
      ByKernel;
};

} // namespace cuda_tidy

#endif
