// Writes a file so that a reader sees all of it or none.

#ifndef CUDA_TIDY_REPORT_WHOLEFILE_H
#define CUDA_TIDY_REPORT_WHOLEFILE_H

#include "llvm/Support/Error.h"

namespace cuda_tidy {

/// Follows a symbolic link, and keeps the mode of a file that is there.
llvm::Error writeWholeFile(llvm::StringRef Path, llvm::StringRef Text);

} // namespace cuda_tidy

#endif
