// Writes planned changes to their files, or prints them as a patch.

#ifndef CUDA_TIDY_REPORT_FIXOUTPUT_H
#define CUDA_TIDY_REPORT_FIXOUTPUT_H

#include "report/FixPlan.h"

namespace cuda_tidy {

/// Replaces no file until all the new ones are on disk, as a fix may span
/// files.
llvm::Error writeChanges(llvm::ArrayRef<FileChange> Changes);

/// A unified diff for `git apply` or `patch -p1` in the current folder.
void printPatch(const FileChange &Change, llvm::raw_ostream &Out);

} // namespace cuda_tidy

#endif
