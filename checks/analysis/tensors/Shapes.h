// How many elements a tensor has, and whether anything has set them.

#ifndef CUDA_TIDY_ANALYSIS_TENSORS_SHAPES_H
#define CUDA_TIDY_ANALYSIS_TENSORS_SHAPES_H

#include "analysis/tensors/Tensors.h"

namespace cuda_tidy {

/// The `n` and `m` of `{n, m}`.
llvm::SmallVector<const clang::Expr *> listedIn(const clang::Expr &Sizes);

/// Expressions whose product is the number of elements; empty if the code has
/// none.
llvm::SmallVector<const clang::Expr *> extentsOf(Unit &U, Use Tensor);

/// Whether \p Count is a size of the tensor whose data \p Pointer points to, as
/// `t.size(0)` is. So is `t.numel() / 2`, for an index that steps by \p
/// Stride 2.
bool measures(Unit &U, const Use &Count, const Use &Pointer, int64_t Stride);

/// The call that has made the tensor of \p Data, if nothing can have set its
/// elements before \p Launch. Else null.
const clang::CallExpr *unsetMakerOf(Unit &U, const DataUse &Data,
                                    const clang::Expr &Launch);

} // namespace cuda_tidy

#endif
