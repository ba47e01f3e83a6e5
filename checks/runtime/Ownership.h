// What a release may be changed to rests on who else holds the memory, and on
// how other builds allocate it.

#ifndef CUDA_TIDY_RUNTIME_OWNERSHIP_H
#define CUDA_TIDY_RUNTIME_OWNERSHIP_H

#include "analysis/host/EventGraphs.h"

namespace cuda_tidy {

/// Whether nothing can use, free or own the memory after \p Release. False
/// wherever that is not proved.
bool isLastUse(Unit &U, const Event &Release, const Region &Origin);

/// Whether an inactive branch, or another file, may give \p Use memory from
/// another allocator than that of \p Origin.
bool mayHaveOtherAllocator(Unit &U, const Function &F, const MemoryUse &Use,
                           const Region &Origin);

/// Whether some path, caller or build may give \p Release memory that it cannot
/// free, with no condition to keep that away.
bool mayFreeOtherKind(Unit &U, const Event &Release);

} // namespace cuda_tidy

#endif
