// Tests that compare an index with the count of another axis.

#ifndef CUDA_TIDY_THREADS_WRONGGUARDS_H
#define CUDA_TIDY_THREADS_WRONGGUARDS_H

#include "analysis/device/Program.h"
#include "analysis/value/Launches.h"

namespace cuda_tidy {

/// `x < width && y < width`, in a grid whose y is sized by `height`.
struct WrongGuard {
  const Step *Branch;
  unsigned Axis;
  const clang::ParmVarDecl *Tested, *Meant;
};

std::optional<WrongGuard> wrongGuardOf(Unit &U, const Program &Code,
                                       const Launch &L);

} // namespace cuda_tidy

#endif
