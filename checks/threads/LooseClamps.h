// Indices that are clamped to a count, and not to the last index.

#ifndef CUDA_TIDY_THREADS_LOOSECLAMPS_H
#define CUDA_TIDY_THREADS_LOOSECLAMPS_H

#include "analysis/device/Program.h"

namespace cuda_tidy {

struct LooseClamp {
  const Step *By;
  /// The parameter or the field that the index may equal.
  const clang::ValueDecl *Count;
};

/// Accesses such as `v[y * width + min(x + 1, width)]`, whose own strides show
/// that `width` is one too far. There is one for each count.
llvm::SmallVector<LooseClamp, 1> looseClampsIn(const Program &Code);

} // namespace cuda_tidy

#endif
