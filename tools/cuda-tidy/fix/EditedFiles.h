// The files as they would be after some changes, which are not written.

#ifndef CUDA_TIDY_FIX_EDITEDFILES_H
#define CUDA_TIDY_FIX_EDITEDFILES_H

#include "fix/FixPlan.h"
#include "parse/Frontend.h"

namespace cuda_tidy {

/// A changed file is found by any of its names, links included.
FileSystem withChanges(const FileSystem &Disk,
                       llvm::ArrayRef<FileChange> Changes);

} // namespace cuda_tidy

#endif
