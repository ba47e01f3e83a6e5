// CUB's algorithms took `debug_synchronous` after their stream. CUDA 12 ignores
// it, and CUDA 13 has no such parameter.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_DEBUGFLAGS_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_DEBUGFLAGS_H

#include "fix/Fix.h"
#include "portability/removed-api/ParsedNames.h"

namespace cuda_tidy {

/// The calls that still pass it.
std::vector<const ParsedNames::Call *> callsWithDebugFlag(Unit &U);

Fix dropDebugFlag(Unit &U, const ParsedNames::Call &Call);

} // namespace cuda_tidy

#endif
