// Tests that are off by one.

#ifndef CUDA_TIDY_THREADS_LOOSEGUARDS_H
#define CUDA_TIDY_THREADS_LOOSEGUARDS_H

#include "analysis/device/Program.h"

namespace cuda_tidy {

/// A branch such as `if (x > width) return;`, which lets an index
/// equal the count that it should stay below.
struct LooseGuard {
  const Step *Branch;
  /// The count is the length of a row, and not a product such as `w * h`.
  bool IsOfRow;
};

llvm::SmallVector<LooseGuard> guardsOffByOne(Unit &U, const Program &Code);

} // namespace cuda_tidy

#endif
