// Streams, events and other handles that are used after they are destroyed.

#ifndef CUDA_TIDY_RUNTIME_DESTROYEDHANDLES_H
#define CUDA_TIDY_RUNTIME_DESTROYEDHANDLES_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// The first launch or call of the toolkit in \p F that is given the variable
/// or the field whose handle \p Release has destroyed; or null.
const clang::CallExpr *useAfterDestruction(Unit &U, const Function &F,
                                           const clang::CallExpr &Release);

} // namespace cuda_tidy

#endif
