// Turns a call of `__shfl`, `__ballot` and the like into its `_sync` form.

#ifndef CUDA_TIDY_PORTABILITY_INTRINSICS_WARPSYNCFIX_H
#define CUDA_TIDY_PORTABILITY_INTRINSICS_WARPSYNCFIX_H

#include "analysis/preprocessor/Pass.h"
#include "portability/intrinsics/FeatureUses.h"

namespace cuda_tidy {

Fix warpSyncFix(Unit &U, const Pass &P, const FeatureUse &Call,
                llvm::StringRef Mask);

constexpr llvm::StringLiteral PartialWarp =
    "only part of the warp may take part";

/// The same with a full mask, where that is right for each use of the text.
class FullMaskFixes {
public:
  explicit FullMaskFixes(Unit &U) : U(U) {}

  /// The first use of a macro gets the edit of its body.
  Fix take(const Pass &P, const FeatureUse &Call);

private:
  Unit &U;
  llvm::DenseMap<clang::SourceLocation, Fix> BySpelling;
};

} // namespace cuda_tidy

#endif
