// Bounds what a double expression loses if it is computed in float.

#ifndef CUDA_TIDY_PRECISION_ERRORANALYSIS_H
#define CUDA_TIDY_PRECISION_ERRORANALYSIS_H

#include "precision/Bound.h"
#include "precision/FloatSafety.h"

namespace cuda_tidy {

/// The bound of the whole of \p O. It has a fault unless only the last digits
/// can change.
Bound boundInFloat(Unit &U, const Occurrence &O,
                   llvm::ArrayRef<Estimate> Values);

} // namespace cuda_tidy

#endif
