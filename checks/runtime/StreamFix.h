// Moves work from the default stream to another.

#ifndef CUDA_TIDY_RUNTIME_STREAMFIX_H
#define CUDA_TIDY_RUNTIME_STREAMFIX_H

#include "analysis/host/EventGraphs.h"

namespace cuda_tidy {

/// Gives \p Stray the stream of \p Other. Empty where that is not in scope, or
/// where the host may rely on a wait.
Fix passStreamOf(Unit &U, const Event &Other, const Event &Stray);

/// The stream of a launch or an API call; null for one that takes none.
const clang::Expr *streamArgument(const Event &E);

/// Writes \p Stream as the stream of \p Stray. Empty if that takes none.
Fix passStream(Unit &U, const Event &Stray, llvm::StringRef Stream);

} // namespace cuda_tidy

#endif
