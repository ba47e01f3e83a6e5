// Proves that a warp stays together. The thread analysis cannot stand in: it
// looks for faults and assumes the best of what it does not see, and it needs
// code that compiles.

#ifndef CUDA_TIDY_PORTABILITY_INTRINSICS_WHOLEWARP_H
#define CUDA_TIDY_PORTABILITY_INTRINSICS_WHOLEWARP_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// Whether each thread of a warp certainly runs \p S when one does.
bool isRunByWholeWarp(Unit &U, const Function &F, const clang::Stmt &S);

} // namespace cuda_tidy

#endif
