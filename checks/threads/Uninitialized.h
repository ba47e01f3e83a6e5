// Elements that a kernel reads or adds to, and that nothing has set.

#ifndef CUDA_TIDY_THREADS_UNINITIALIZED_H
#define CUDA_TIDY_THREADS_UNINITIALIZED_H

#include "analysis/device/Simulator.h"

namespace cuda_tidy {

struct UnsetRead {
  const Step *By;
  const clang::VarDecl *Variable;
  /// In bytes.
  int64_t Offset;
  unsigned Thread;
  /// Whether the result goes back to the element, as with `+=` or an atomic.
  bool Accumulates;
};

/// Of shared memory and of local arrays; at most one for each variable. A block
/// that \p IsPartial has more threads than items.
std::vector<UnsetRead> unsetReadsOf(Unit &U, const Program &Code,
                                    const BlockShape &Shape, bool IsPartial);

/// A loop fills a local array but may skip slots, and another reads them all.
struct SkippedSlots {
  const Step *Read, *Test;
  const clang::VarDecl *Array;
  /// Whether the slots are summed up or stored. Otherwise the results of those
  /// that were skipped may be dropped.
  bool IsUsed;
};

std::vector<SkippedSlots> skippedSlotsIn(Unit &U, const Program &Code);

/// Where the kernel adds to what \p Parameter points to, if it never sets any
/// of that; else null. In a struct, the pointer is at \p Offset.
const Step *accumulationInto(const Program &Code,
                             const clang::VarDecl &Parameter,
                             int64_t Offset = 0);

/// Where the kernel writes to what \p Parameter points to, if it only stores
/// one constant, and data decide where; else null. It needs a cleared buffer.
const Step *markingOf(const Program &Code, const clang::VarDecl &Parameter);

/// A read whose value the kernel needs, if it only reads the memory at \p
/// Parameter; or null.
const Step *inputReadFrom(Unit &U, const Program &Code,
                          const clang::VarDecl &Parameter);

} // namespace cuda_tidy

#endif
