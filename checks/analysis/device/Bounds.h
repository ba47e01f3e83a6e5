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

/// A branch such as `if (x > width) return;`, which lets an index in the grid
/// equal the count that it should stay below.
struct LooseGuard {
  const Step *Branch;
  /// The count is the length of a row, and not a product such as `w * h`.
  bool IsOfRow;
};

llvm::SmallVector<LooseGuard> guardsOffByOne(const Program &Code);

} // namespace cuda_tidy

#endif
