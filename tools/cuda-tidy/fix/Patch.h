// Prints planned changes as a patch.

#ifndef CUDA_TIDY_FIX_PATCH_H
#define CUDA_TIDY_FIX_PATCH_H

#include "fix/FixPlan.h"

namespace cuda_tidy {

/// A unified diff for `git apply` or `patch -p1` in the current folder. Neither
/// follows "..", so a warning names another folder if some file is outside.
void printPatch(llvm::ArrayRef<FileChange> Changes, llvm::raw_ostream &Out);

} // namespace cuda_tidy

#endif
