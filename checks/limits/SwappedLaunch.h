// Recognises a launch whose grid and block have changed places.

#ifndef CUDA_TIDY_LIMITS_SWAPPEDLAUNCH_H
#define CUDA_TIDY_LIMITS_SWAPPEDLAUNCH_H

#include "analysis/value/Launches.h"

namespace cuda_tidy {

/// Whether the block is a size divided by the grid, and the grid is fit to be a
/// block. That is how a number of blocks is computed. Names play no part.
bool isSwapped(Unit &U, const Launch &L);

Fix swapFix(Unit &U, const Launch &L);

} // namespace cuda_tidy

#endif
