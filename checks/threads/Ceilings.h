// Grids that `ceil` is meant to round up, after a division of integers.

#ifndef CUDA_TIDY_THREADS_CEILINGS_H
#define CUDA_TIDY_THREADS_CEILINGS_H

#include "analysis/value/Launches.h"

namespace cuda_tidy {

/// The call `ceil(n / 256)` that gives a side of the grid, or the count that
/// the side is rounded up from. Null if there is none, or `n` leaves no rest.
const clang::CallExpr *truncatedCeilingOf(Unit &U, const Launch &L,
                                          unsigned Axis);

} // namespace cuda_tidy

#endif
