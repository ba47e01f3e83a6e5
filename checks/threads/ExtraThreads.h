// The threads that a grid has too many, once it is rounded up to whole blocks.

#ifndef CUDA_TIDY_THREADS_EXTRATHREADS_H
#define CUDA_TIDY_THREADS_EXTRATHREADS_H

#include "analysis/device/Witnesses.h"

namespace cuda_tidy {

struct ExtraAccess {
  const Step *By;
  int64_t Items;
  /// The kernel's test of its index against the count, or null.
  const Step *Guard;
  /// Whether the access is under that test, which then lets one too many pass.
  bool IsGuarded;
  /// Whether it reads an index at which the thread writes.
  bool PicksPlace;

  /// A kernel with no test that only reads there often has padded input.
  bool isPedantic() const {
    return !Guard && By->What == Step::Read && !PicksPlace;
  }
};

/// The first access that such a thread makes at its index in the grid, to
/// memory from outside the launching function.
std::optional<ExtraAccess> extraAccessOf(Unit &U, const Program &Code,
                                         const Witness &W);

} // namespace cuda_tidy

#endif
