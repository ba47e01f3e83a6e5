// Grids with fewer threads than the count that their kernel tests against.

#ifndef CUDA_TIDY_THREADS_SHORTGRIDS_H
#define CUDA_TIDY_THREADS_SHORTGRIDS_H

#include "analysis/device/Witnesses.h"

namespace cuda_tidy {

struct ShortGrid {
  /// The kernel's test of its index.
  const Step *Test;
  std::string Message;
  /// The counts that were chosen to show it, if any.
  std::string Assumption = {};
};

/// Whether a thread may go on to other items along \p Axis.
bool coversMore(const Program &Code, unsigned Axis);

/// Whether another kernel, or the launching function, takes over where the
/// whole blocks of \p L end.
bool leavesRestToOthers(Unit &U, const Launch &L, unsigned Axis);

/// For a kernel that does not cover more.
llvm::SmallVector<ShortGrid, 1>
shortGridsOf(Unit &U, const Launch &L, const Program &Code, unsigned Axis);

} // namespace cuda_tidy

#endif
