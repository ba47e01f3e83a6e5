// Accesses that leave an array or an allocation.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_BOUNDS_H
#define CUDA_TIDY_ANALYSIS_DEVICE_BOUNDS_H

#include "analysis/device/Accesses.h"
#include "analysis/device/Witnesses.h"

namespace cuda_tidy {

struct Overrun {
  const Step *By;
  /// The array, or the parameter that points to the allocation.
  const clang::VarDecl *Variable;
  /// In bytes from its start.
  int64_t Offset, Size;
  unsigned Thread;
  BlockShape Shape;
  /// Null for an array.
  const clang::Expr *Allocated;

  bool isOfDynamicShared() const {
    return Variable->getType()->isIncompleteArrayType();
  }
};

/// Those that the first or the last block of \p W certainly makes.
std::vector<Overrun> overrunsOf(Unit &U, const Program &Code, const Witness &W);

} // namespace cuda_tidy

#endif
