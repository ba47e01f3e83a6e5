// Guards that let the threads past the last item through.

#ifndef CUDA_TIDY_THREADS_OPENGUARDS_H
#define CUDA_TIDY_THREADS_OPENGUARDS_H

#include "analysis/device/Program.h"

namespace cuda_tidy {

struct OpenGuard {
  enum Kind : uint8_t {
    /// `x < width || y < height`, or `if (x >= width && y >= height) return;`
    EitherAxis,
    /// `column < width`, where `column` is `i % width`.
    Remainder
  };
  Kind What;
  const clang::Expr *Test;
  /// An access that has no other guard.
  const Step *By;
};

/// The first in the kernel's own text.
std::optional<OpenGuard> openGuardIn(const Program &Code);

} // namespace cuda_tidy

#endif
