// The fix that makes a tensor's device the current one.

#ifndef CUDA_TIDY_RUNTIME_GUARDFIX_H
#define CUDA_TIDY_RUNTIME_GUARDFIX_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// Puts a guard at the start of \p F, as PyTorch's own operators have.
Fix addGuard(Unit &U, const Function &F, const clang::ParmVarDecl &Tensor);

} // namespace cuda_tidy

#endif
