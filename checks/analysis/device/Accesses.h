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

  /// The variable, the kernel's parameter or the field of one that the memory
  /// is reached by; or null.
  const clang::ValueDecl *holder() const {
    const bool IsPart =
        Base->Kind == Op::Part && Base->Operands[0]->Kind == Op::Uniform;
    if (!IsPart && !Base->isGlobalPointer())
      return Base->Variable;
    return Base->holder() ? Base->holder() : Base->Operands[0]->Variable;
  }
};

/// Holds for `a.size(1)` of one of PyTorch's accessors. Its operand is the
/// kernel's parameter.
bool isAccessorSize(const Term &T);

/// In the order of the steps.
std::vector<Access> accessesOf(const Program &Code);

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

} // namespace cuda_tidy

#endif
