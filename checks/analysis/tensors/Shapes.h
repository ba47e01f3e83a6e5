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

/// Where \p F or a lambda in it first names one of \p Variables, behind \p
/// After if that is given, and other than to ask for a tensor's shape or to
/// return it.
std::optional<Use>
firstUseOfElements(Unit &U, const Function &F,
                   llvm::ArrayRef<const clang::Decl *> Variables,
                   const clang::Expr *After = nullptr);

/// The end of the text that may run before \p Call does.
clang::SourceLocation endOfEarlierCode(Unit &U, Use Call);

/// The call that has made the tensor of \p Name, if it is wanted, and nothing
/// else can have set its elements, in the text up to there and up to \p Until.
/// Else null.
const clang::CallExpr *freshMakerOf(Unit &U, const Use &Name,
                                    clang::SourceLocation Until,
                                    bool (*IsWanted)(Framework));

} // namespace cuda_tidy

#endif
