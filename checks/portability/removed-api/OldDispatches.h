// PyTorch's dispatch macros once took a tensor's `type()`.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_OLDDISPATCHES_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_OLDDISPATCHES_H

#include "analysis/code/Unit.h"
#include "fix/Fix.h"
#include "llvm/ADT/MapVector.h"

namespace cuda_tidy {

/// The use of each such macro, and its repair.
llvm::MapVector<clang::SourceLocation, Fix> oldDispatchesIn(Unit &U);

} // namespace cuda_tidy

#endif
