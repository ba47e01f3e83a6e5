// Whether memory goes back to the allocator that it came from.

#ifndef CUDA_TIDY_RUNTIME_RELEASES_H
#define CUDA_TIDY_RUNTIME_RELEASES_H

#include "analysis/host/Origins.h"

namespace cuda_tidy {

/// The origin of the memory, if \p E frees it in a way that does not fit and
/// either side is CUDA's. Otherwise null.
const Region *wronglyReleasedBy(Unit &U, const Event &E);

/// Whether the function of \p E also frees that memory in the right way.
bool isAlsoRightlyReleased(Unit &U, const Event &E);

/// Whether \p S is in a branch of any condition, known or not.
bool isInBranch(const Function &F, const clang::Stmt &S);

} // namespace cuda_tidy

#endif
