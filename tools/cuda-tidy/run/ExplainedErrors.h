// Clang's errors that do not keep a file from being analysed.

#ifndef CUDA_TIDY_RUN_EXPLAINEDERRORS_H
#define CUDA_TIDY_RUN_EXPLAINEDERRORS_H

#include "run/Finding.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cuda_tidy {

/// Removes the compile errors that a finding on their line stands for. Any pass
/// may explain an error: the host's has no targets to report for.
void dropExplainedErrors(std::vector<Finding> &Findings,
                         llvm::vfs::FileSystem &Files);

/// The name that \p Error could not look up; empty for any other finding.
llvm::StringRef missingName(const Finding &Error);

/// The same, or the header that it could not find, or the function that device
/// code cannot call or whose parameters have changed.
llvm::StringRef missingApi(const Finding &Error);

/// The part of the globs \p Enabled whose findings can stand for an error.
std::string checksThatExplainErrors(llvm::StringRef Enabled);

/// Whether \p F is clang's error for a device function that host code calls.
/// Nvcc minds that in the host's pass alone.
bool isDeviceCallOnHost(const Finding &F);

} // namespace cuda_tidy

#endif
