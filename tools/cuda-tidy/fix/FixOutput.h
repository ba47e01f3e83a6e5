// Writes planned changes to their files.

#ifndef CUDA_TIDY_FIX_FIXOUTPUT_H
#define CUDA_TIDY_FIX_FIXOUTPUT_H

#include "fix/FixPlan.h"

namespace cuda_tidy {

/// Replaces no file until all the new ones are on disk, as a fix may span
/// files.
llvm::Error writeChanges(llvm::ArrayRef<FileChange> Changes);

} // namespace cuda_tidy

#endif
