// Device lambdas that take the host's `this` with them.

#ifndef CUDA_TIDY_RUNTIME_THISCAPTURE_H
#define CUDA_TIDY_RUNTIME_THISCAPTURE_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// Where \p Lambda, written in the host function \p F, reads a member on the
/// device through a captured `this`; or null.
const clang::Expr *hostThisUsedBy(Unit &U, const Function &F,
                                  const clang::LambdaExpr &Lambda);

/// Captures `*this`. Declined where the copy would not compile.
Fix captureCopy(Unit &U, const clang::LambdaExpr &Lambda);

} // namespace cuda_tidy

#endif
