// What an optimised build makes of a double expression.

#ifndef CUDA_TIDY_PRECISION_OPTIMISER_H
#define CUDA_TIDY_PRECISION_OPTIMISER_H

#include "analysis/value/DoubleExpressions.h"

namespace cuda_tidy {

/// Whether a build without `-G` narrows \p E to float, or
/// computes it while compiling.
bool losesItsFp64(Unit &U, const Function &F, const DoubleExpression &E);

} // namespace cuda_tidy

#endif
