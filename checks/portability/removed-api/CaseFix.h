// Keeps the `case` of a removed constant from the toolkits that lack it.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_CASEFIX_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_CASEFIX_H

#include "portability/removed-api/RemovedUses.h"

namespace cuda_tidy {

/// No function of such a toolkit gives that value, so nothing is lost.
Fix fenceCase(Unit &U, const RemovedUse &Use);

} // namespace cuda_tidy

#endif
