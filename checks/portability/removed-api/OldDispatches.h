// PyTorch's dispatch macros once took a tensor's `type()`.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_OLDDISPATCHES_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_OLDDISPATCHES_H

#include "analysis/code/Unit.h"
#include "fix/Fix.h"

namespace cuda_tidy {

struct OldDispatch {
  /// The use of the macro.
  clang::SourceLocation Loc;
  Fix Repair;
};

std::vector<OldDispatch> oldDispatchesIn(Unit &U);

} // namespace cuda_tidy

#endif
