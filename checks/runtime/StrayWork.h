// Calls that leave out their stream, in a function that works on another.

#ifndef CUDA_TIDY_RUNTIME_STRAYWORK_H
#define CUDA_TIDY_RUNTIME_STRAYWORK_H

#include "analysis/host/EventGraphs.h"

namespace cuda_tidy {

/// The stream parameter of the function that runs \p Work, if the work uses the
/// caller's memory on the default stream, and nothing waits for it. The caller
/// then waits for the wrong stream. Else null.
const clang::ParmVarDecl *streamIgnoredBy(Unit &U, const EventGraph &Own,
                                          const Event &Work);

/// The calls in \p F that record an event with no stream, if \p F has no work
/// on the default stream for the event to mark.
llvm::SmallVector<const clang::CallExpr *>
recordsOnIdleStream(Unit &U, const Function &F, const EventGraph &Own);

} // namespace cuda_tidy

#endif
