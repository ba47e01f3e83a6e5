// Which kernels a piece of device code runs in.

#ifndef CUDA_TIDY_ANALYSIS_LINK_REACH_H
#define CUDA_TIDY_ANALYSIS_LINK_REACH_H

#include "analysis/code/Unit.h"
#include "analysis/link/UnitSummary.h"

namespace cuda_tidy {

/// Whether this unit launches \p Kernel or takes its address, or whether the
/// driver API could load it by its name.
bool isKernelUsed(const clang::FunctionDecl &Kernel);

/// For the code of \p Functions.
Reach reachOf(Unit &U, llvm::ArrayRef<const Function *> Functions);

} // namespace cuda_tidy

#endif
