// The call that frees memory in the way that its allocator needs.

#ifndef CUDA_TIDY_RUNTIME_RELEASEFIX_H
#define CUDA_TIDY_RUNTIME_RELEASEFIX_H

#include "analysis/host/EventGraphs.h"

namespace cuda_tidy {

/// Replaces the release \p E of memory from \p Origin. A status that it adds
/// goes into one of the \p Named macros, or the file's own.
Fix rightRelease(Unit &U, const Event &E, const Region &Origin,
                 llvm::ArrayRef<llvm::StringRef> Named);

} // namespace cuda_tidy

#endif
