// --min-arch: the lowest target that the code allows, and the lines that set
// it.

#ifndef CUDA_TIDY_LOWESTTARGET_H
#define CUDA_TIDY_LOWESTTARGET_H

#include "Session.h"

namespace cuda_tidy {

struct LowestTarget {
  /// None if no target builds and runs all of the code.
  std::optional<Target> Lowest;
  /// What rules out the target just below, or else the highest.
  std::vector<Finding> Reasons;
  /// Without an answer, the files that compile for no target.
  std::vector<Outcome> Failures;
};

LowestTarget findLowestTarget(Options Given, const Configuration &Config,
                              const Inputs &Found);

} // namespace cuda_tidy

#endif
