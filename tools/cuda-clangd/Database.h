// A compilation database that keeps nvcc's commands whole.

#ifndef CUDA_TIDY_CLANGD_DATABASE_H
#define CUDA_TIDY_CLANGD_DATABASE_H

#include "clang/Tooling/CompilationDatabase.h"

namespace cuda_tidy {

using DatabasePtr = std::unique_ptr<clang::tooling::CompilationDatabase>;

/// Gives a file that \p Listed lacks the command of a similar one. \p Infer,
/// which is clang's own way, only chooses that file if the command is nvcc's,
/// since it would drop `-gencode`'s value and the like.
DatabasePtr withBorrowedCommands(
    const std::shared_ptr<clang::tooling::CompilationDatabase> &Listed,
    DatabasePtr (*Infer)(DatabasePtr));

} // namespace cuda_tidy

#endif
