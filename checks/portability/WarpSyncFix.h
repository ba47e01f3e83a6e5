// Turns a call of `__shfl`, `__ballot` and the like into its `_sync` form.

#ifndef CUDA_TIDY_PORTABILITY_WARPSYNCFIX_H
#define CUDA_TIDY_PORTABILITY_WARPSYNCFIX_H

#include "analysis/FeatureUses.h"
#include "analysis/Pass.h"

namespace cuda_tidy {

Fix warpSyncFix(Unit &U, const Pass &P, const FeatureUse &Call,
                llvm::StringRef Mask);

} // namespace cuda_tidy

#endif
