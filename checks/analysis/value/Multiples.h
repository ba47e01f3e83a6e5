// What a size is a multiple of, where its value is not known.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_MULTIPLES_H
#define CUDA_TIDY_ANALYSIS_VALUE_MULTIPLES_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// What \p Size, which may be null, is a multiple of in the calls of this unit.
/// Zero if it is zero.
int64_t factorOf(Unit &U, const Function &F, const clang::Expr *Size);

} // namespace cuda_tidy

#endif
