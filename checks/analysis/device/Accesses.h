// The parts of the addresses that a kernel reads and writes.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_ACCESSES_H
#define CUDA_TIDY_ANALYSIS_DEVICE_ACCESSES_H

#include "analysis/device/Program.h"

namespace cuda_tidy {

/// Holds for `a.size(1)` of one of PyTorch's accessors. Its operand is the
/// kernel's parameter.
bool isAccessorSize(const Term &T);

/// Whether the two have the same index, into whichever array.
bool areAtOnePlace(const Access &A, const Access &B);

/// A part of an index, and the bytes that each unit of it stands for.
struct Summand {
  const Term *Value;
  int64_t Scale;
};

/// `row * width`, `column` and `1` for `a[row * width + column + 1]`. The index
/// of a thread in the grid stays one part.
llvm::SmallVector<Summand, 4> summandsOf(const Access &A);

/// `shared write 4 at s + 0 + (threadIdx.x * 4) if 1, phase 0`
std::string print(const Access &A);

/// Whether each round of its loop only adds to the phi \p Register.
bool movesOn(const Term &Register);

/// What \p Address is counted from, also by loops that move it on.
const Term &startOf(const Term &Address);

} // namespace cuda_tidy

#endif
