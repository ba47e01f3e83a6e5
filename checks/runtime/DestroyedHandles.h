// Streams, events and other handles that are used after they are destroyed.

#ifndef CUDA_TIDY_RUNTIME_DESTROYEDHANDLES_H
#define CUDA_TIDY_RUNTIME_DESTROYEDHANDLES_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// The variables and fields of \p F whose handles \p Call destroys, itself or
/// as a helper that sets none anew.
llvm::SmallVector<const clang::Expr *, 1>
handlesDestroyedBy(Unit &U, const Function &F, const clang::CallExpr &Call);

/// The first launch or call of the toolkit in \p F that is given the
/// \p Handle which \p Release has destroyed; or null.
const clang::CallExpr *useAfterDestruction(Unit &U, const Function &F,
                                           const clang::CallExpr &Release,
                                           const clang::Expr &Handle);

} // namespace cuda_tidy

#endif
