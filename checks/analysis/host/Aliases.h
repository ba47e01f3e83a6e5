// Launches that give one pointer to two parameters of a kernel.

#ifndef CUDA_TIDY_ANALYSIS_HOST_ALIASES_H
#define CUDA_TIDY_ANALYSIS_HOST_ALIASES_H

#include "analysis/host/EventGraphs.h"

namespace cuda_tidy {

struct AliasedLaunch {
  const Event *Launch;
  const Function *Kernel;
  const clang::ParmVarDecl *First, *Second;
  /// How many bytes the second lies behind the first.
  int64_t Shift;

  bool isRestricted() const {
    return First->getType().isRestrictQualified() ||
           Second->getType().isRestrictQualified();
  }
};

/// A launch in a helper counts at the call that makes its two pointers equal.
/// With \p IsShifted, they are in one buffer and a constant apart.
std::vector<AliasedLaunch> aliasedLaunchesOf(Unit &U, bool IsShifted = false);

} // namespace cuda_tidy

#endif
