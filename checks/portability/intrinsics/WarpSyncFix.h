// Turns a call of `__shfl`, `__ballot` and the like into its `_sync` form.

#ifndef CUDA_TIDY_PORTABILITY_INTRINSICS_WARPSYNCFIX_H
#define CUDA_TIDY_PORTABILITY_INTRINSICS_WARPSYNCFIX_H

#include "analysis/preprocessor/Pass.h"
#include "portability/intrinsics/FeatureUses.h"

namespace cuda_tidy {

Fix warpSyncFix(Unit &U, const Pass &P, const FeatureUse &Call,
                llvm::StringRef Mask);

} // namespace cuda_tidy

#endif
