// Rewrites a whole double expression so that it is computed in float.

#ifndef CUDA_TIDY_PRECISION_NARROWINGFIX_H
#define CUDA_TIDY_PRECISION_NARROWINGFIX_H

#include "precision/FloatSpelling.h"

namespace cuda_tidy {

/// \p Site holds every occurrence of the same source text, \p Reported among
/// them. The fix is declined unless it is right for each.
Fix narrowingFix(Unit &U, const Occurrence &Reported,
                 llvm::ArrayRef<Occurrence> Site);

} // namespace cuda_tidy

#endif
