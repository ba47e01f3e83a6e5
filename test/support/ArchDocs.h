// The generated parts of docs/architectures.md.

#ifndef CUDA_TIDY_TEST_ARCHDOCS_H
#define CUDA_TIDY_TEST_ARCHDOCS_H

#include "llvm/Support/Error.h"

namespace cuda_tidy {

/// Rewrites what stands between the markers of the page at \p Path.
llvm::Error updateDocs(llvm::StringRef Path);

} // namespace cuda_tidy

#endif
