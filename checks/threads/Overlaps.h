// Whether code writes through one pointer what it reads through another.

#ifndef CUDA_TIDY_THREADS_OVERLAPS_H
#define CUDA_TIDY_THREADS_OVERLAPS_H

#include "analysis/device/Simulator.h"

namespace cuda_tidy {

/// Two parameters that point into one buffer.
struct SharedBuffer {
  const clang::VarDecl *Out, *In;
  /// How many bytes In lies behind Out.
  int64_t Shift = 0;
};

/// A write that surely reaches a byte which is surely read, in the first blocks
/// of \p Shape; or null. With \p IsInOrder, the read must come after it.
const Step *overlapIn(Unit &U, const Program &Code, BlockShape Shape,
                      const SharedBuffer &Both, bool IsInOrder);

} // namespace cuda_tidy

#endif
