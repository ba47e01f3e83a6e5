// Writes planned changes to their files, or prints them as a patch.

#ifndef CUDA_TIDY_REPORT_FIXOUTPUT_H
#define CUDA_TIDY_REPORT_FIXOUTPUT_H

#include "report/FixPlan.h"

namespace cuda_tidy {

/// Replaces no file until all the new ones are on disk, as a fix may span
/// files.
llvm::Error writeChanges(llvm::ArrayRef<FileChange> Changes);

/// A unified diff for `git apply` or `patch -p1` in the current folder. Neither
/// follows "..", so a warning names another folder if some file is outside.
void printPatch(llvm::ArrayRef<FileChange> Changes, llvm::raw_ostream &Out);

} // namespace cuda_tidy

#endif
