// Shows where the build files name a target that the toolkit has dropped.

#ifndef CUDA_TIDY_REPORT_STATEDTARGETS_H
#define CUDA_TIDY_REPORT_STATEDTARGETS_H

#include "run/Finding.h"

namespace cuda_tidy {

/// A check sees only flags, so its finding stands at the top of a source file.
/// This gives it a note in each of \p BuildFiles that spells such a target.
void noteStatedTargets(llvm::MutableArrayRef<Finding> Findings,
                       llvm::ArrayRef<std::string> BuildFiles);

} // namespace cuda_tidy

#endif
