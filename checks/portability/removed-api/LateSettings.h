// Settings of a texture reference that no bind follows. The runtime read those
// at each launch, while an object keeps the ones that it was made with.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_LATESETTINGS_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_LATESETTINGS_H

#include "analysis/value/Launches.h"
#include "portability/removed-api/References.h"

namespace cuda_tidy {

/// Whether a launch may see a setting of \p R that was made after its bind.
bool hasLateSetting(Unit &U, const Reference &R);

/// The launches of the kernels that may read \p R. None if some are not in
/// sight, or are not written with `<<<>>>`.
std::optional<std::vector<const Launch *>> launchesReading(Unit &U,
                                                           const Reference &R);

} // namespace cuda_tidy

#endif
