// Proves that a warp stays together. It asks for proved facts, and not the
// simulator, which guesses what it does not see.

#ifndef CUDA_TIDY_PORTABILITY_INTRINSICS_WHOLEWARP_H
#define CUDA_TIDY_PORTABILITY_INTRINSICS_WHOLEWARP_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// Whether each thread of a warp certainly runs \p S when one does.
bool isRunByWholeWarp(Unit &U, const Function &F, const clang::Stmt &S);

} // namespace cuda_tidy

#endif
