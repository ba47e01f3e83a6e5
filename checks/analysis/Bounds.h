// What is known of a size whose value is not. Sizes are not negative.

#ifndef CUDA_TIDY_ANALYSIS_BOUNDS_H
#define CUDA_TIDY_ANALYSIS_BOUNDS_H

#include "analysis/Values.h"

namespace cuda_tidy {

/// The most that \p Size can be, if \p BlockSide holds that of a largest block.
/// A grid that is divided by its block has most threads then.
int64_t highestOf(Unit &U, const Function &F, const Operand &Size,
                  const clang::ValueDecl *BlockSide = nullptr);

/// What \p Size, which may be null, is a multiple of in the calls of this unit.
/// Zero if it is zero.
int64_t factorOf(Unit &U, const Function &F, const clang::Expr *Size);

} // namespace cuda_tidy

#endif
