// Whether memory goes back to the allocator that it came from.

#ifndef CUDA_TIDY_ANALYSIS_HOST_RELEASES_H
#define CUDA_TIDY_ANALYSIS_HOST_RELEASES_H

#include "analysis/host/Origins.h"

namespace cuda_tidy {

/// The origin of the memory, if \p E frees it in a way that does not fit and
/// either side is CUDA's. Otherwise null.
const Region *wronglyReleasedBy(Unit &U, const Event &E);

} // namespace cuda_tidy

#endif
