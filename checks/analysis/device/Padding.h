// Whether the memory that a launch is given may have room for threads too many.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_PADDING_H
#define CUDA_TIDY_ANALYSIS_DEVICE_PADDING_H

#include "analysis/host/EventGraphs.h"
#include "analysis/value/Launches.h"

namespace cuda_tidy {

/// Whether the memory of \p Use may have been made with room to spare.
bool mayBePadded(Unit &U, const Launch &L, const MemoryUse &Use);

/// The same, by a caller or by the object or global that holds it.
bool mayBePaddedElsewhere(Unit &U, const Launch &L, const MemoryUse &Use);

/// Whether code in sight makes the struct \p Argument of \p F, and so may pad
/// its memory, or tests a remainder.
bool mayBePrepared(Unit &U, const Function &F, const clang::Expr &Argument,
                   unsigned Depth = 0);

} // namespace cuda_tidy

#endif
