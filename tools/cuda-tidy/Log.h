// What cuda-tidy itself says on standard error.

#ifndef CUDA_TIDY_LOG_H
#define CUDA_TIDY_LOG_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace cuda_tidy {

/// "1 file", "2 files".
std::string counted(size_t Count, llvm::StringRef Noun);

/// "'a'", or "'a' and 2 more".
std::string firstAndCount(llvm::ArrayRef<std::string> Names);

/// \p Text on one line, in which GitHub's runner finds no command: it looks for
/// "::" at the start of a line and "##[" anywhere, on standard error too.
std::string asLogText(const llvm::Twine &Text);

/// Prints \p Failure, and returns the exit status for it.
int fail(llvm::Error Failure);

/// "cuda-tidy: error: ..." and "cuda-tidy: warning: ..." on standard error.
void printError(const llvm::Twine &Text);
void printWarning(const llvm::Twine &Text);

/// \p Line as a POSIX shell would need it typed.
std::string shellCommand(llvm::ArrayRef<std::string> Line);

} // namespace cuda_tidy

#endif
