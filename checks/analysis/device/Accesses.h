// The one list of what a kernel reads and writes.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_ACCESSES_H
#define CUDA_TIDY_ANALYSIS_DEVICE_ACCESSES_H

#include "analysis/device/Program.h"

namespace cuda_tidy {

/// Its step has the space, the width, the guard and the loop. For `s[2 * t +
/// 1]` on floats, the address is the base `s` plus the index `(2 * t + 1) * 4`.
struct Access {
  const Step *By;
  const Term *Base;
  /// The constant part, in bytes: a field, or a pointer such as `s + 64`.
  int64_t Offset;
  /// The other parts, in bytes.
  llvm::SmallVector<const Term *, 2> Indices;
  /// How many barriers come before it in the text.
  unsigned Phase;
};

/// In the order of the steps.
std::vector<Access> accessesOf(const Program &Code);

/// `shared write 4 at s + 0 + (threadIdx.x * 4) if 1, phase 0`
std::string print(const Access &A);

} // namespace cuda_tidy

#endif
