// Clang rejects what a target lacks, and a check says why in better words.

#ifndef CUDA_TIDY_RUN_EXPLAINEDERRORS_H
#define CUDA_TIDY_RUN_EXPLAINEDERRORS_H

#include "run/Finding.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cuda_tidy {

/// Removes the compile errors that a finding on their line stands for. Any pass
/// may explain an error: the host's has no targets to report for.
void dropExplainedErrors(std::vector<Finding> &Findings,
                         llvm::vfs::FileSystem &Files);

} // namespace cuda_tidy

#endif
