// Whether a program that misses a call's failure runs on with a wrong result.

#ifndef CUDA_TIDY_RUNTIME_CONSEQUENCES_H
#define CUDA_TIDY_RUNTIME_CONSEQUENCES_H

#include "analysis/host/EventGraphs.h"
#include "models/Harmless.h"

namespace cuda_tidy {

/// The table's answer, if \p Call is of a library's function.
Harmless harmlessKindOf(Unit &U, const clang::CallExpr &Call);

/// Why it changes no result that the status of \p Call is lost; or null.
const char *whyLossIsHarmless(Unit &U, const Function &F,
                              const clang::CallExpr &Call);

/// Whether \p Call fills, or copies to the device, a constant number of bytes.
/// If that works once, only an earlier failure can make it fail.
bool sendsFixedSize(Unit &U, const Function &F, const clang::CallExpr &Call);

} // namespace cuda_tidy

#endif
