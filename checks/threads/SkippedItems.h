// Finds a thread's index that is put together wrongly, as in
// `blockIdx.x * gridDim.x + threadIdx.x`.

#ifndef CUDA_TIDY_THREADS_SKIPPEDITEMS_H
#define CUDA_TIDY_THREADS_SKIPPEDITEMS_H

#include "analysis/device/Witnesses.h"

namespace cuda_tidy {

struct SkippedItem {
  /// The kernel's `index < count`.
  const Step *Test;
  /// The first that no thread has, though the launch has a thread for each.
  int64_t Item;
};

std::optional<SkippedItem> skippedItemOf(const Program &Code, const Witness &W);

} // namespace cuda_tidy

#endif
