// Whether the text of a project shows that a fix would harm a file which it
// does not change.

#ifndef CUDA_TIDY_LINK_HAZARDS_H
#define CUDA_TIDY_LINK_HAZARDS_H

#include "link/Includers.h"
#include "run/Finding.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_tidy {

/// Why the fix of \p F may do so; empty if it cannot. The files in \p Read have
/// been analysed.
std::string hazardOf(const Finding &F, Includers &OnDisk,
                     const llvm::StringSet<> &Read);

} // namespace cuda_tidy

#endif
