// What --version adds to LLVM's lines, which IDEs parse.

#ifndef CUDA_TIDY_MANUAL_VERSION_H
#define CUDA_TIDY_MANUAL_VERSION_H

#include "llvm/Support/raw_ostream.h"

namespace cuda_tidy {

/// \p CudaPath is the value of --cuda-path, if any.
void printVersion(llvm::StringRef CudaPath, llvm::raw_ostream &Out);

} // namespace cuda_tidy

#endif
