// How large a size can be, where its value is not known. Sizes are not
// negative, and the calls of this unit stand for all.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_BOUNDS_H
#define CUDA_TIDY_ANALYSIS_VALUE_BOUNDS_H

#include "analysis/value/Values.h"

namespace cuda_tidy {

/// The most that \p Size can be, if \p BlockSide holds that of a largest block.
/// A grid that is divided by its block has most threads then.
int64_t highestOf(Unit &U, const Function &F, const Operand &Size,
                  const clang::ValueDecl *BlockSide = nullptr);

/// Whether two sizes are computed alike, from the same values.
bool areEqual(Unit &U, const Function &F, const Operand &A, const Operand &B);

} // namespace cuda_tidy

#endif
