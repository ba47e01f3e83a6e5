// A thread's own variable that one thread sets and all use, as if it were
// shared.

#ifndef CUDA_TIDY_THREADS_UNSETSCALARS_H
#define CUDA_TIDY_THREADS_UNSETSCALARS_H

#include "analysis/device/Program.h"

namespace cuda_tidy {

struct UnsetScalar {
  /// An access to global memory, or the test of a loop.
  const Step *Use;
  const clang::VarDecl *Variable;
  /// Picks the thread that sets it.
  const Step *Test;
};

/// At most one for each variable.
llvm::SmallVector<UnsetScalar> unsetScalarsIn(const Program &Code);

} // namespace cuda_tidy

#endif
