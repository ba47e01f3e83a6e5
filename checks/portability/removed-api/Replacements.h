// The repairs that put one name, or one header, in the place of another.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_REPLACEMENTS_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_REPLACEMENTS_H

#include "portability/removed-api/RemovedUses.h"

namespace cuda_tidy {

/// Empty if nothing means the same. A name in a macro's body is replaced there.
Fix replaceName(Unit &U, const RemovedUse &Use);

} // namespace cuda_tidy

#endif
