// Sizes and offsets that stay in 32 bits, where large ones would wrap.

#ifndef CUDA_TIDY_THREADS_NARROWPRODUCTS_H
#define CUDA_TIDY_THREADS_NARROWPRODUCTS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

struct Program;
struct Term;
struct Launch;

struct NarrowValue {
  enum Kind : uint8_t {
    /// `blockIdx.x * total / gridDim.x`, or such a size of an allocation.
    Share,
    /// `base + row * width`
    Offset,
    /// `cudaMalloc(&p, rows * width * sizeof(float))`
    Size,
    /// `int stride = strides[1]`, which a kernel multiplies.
    Extent,
    /// `int offset = row * stride`, with a stride of 64 bits.
    Cut,
    /// `int n = x.numel()`, for a parameter of 64 bits.
    Count,
    /// `size_t n = nx * ny * nz`, for such a parameter.
    Volume,
    /// A value above `INT_MAX`, for an `int` of a kernel.
    TooLarge
  };
  Kind What;
  const Function *In;
  const clang::Expr *At;
  /// Whether the code shows that sizes beyond 32 bits are meant.
  bool IsMeantLarge;
};

/// Those that nothing shows to be large are left out, unless \p WantsAll.
std::vector<NarrowValue> narrowValuesOf(Unit &U, bool WantsAll);

/// The part of those that start with 64 bits.
void addCutSizes(Unit &U, bool WantsAll, std::vector<NarrowValue> &Found);

/// The part of those that size an allocation in \p F.
void addAllocationSizes(Unit &U, const Function &F,
                        std::vector<NarrowValue> &Found);

/// Adds `size_t n = rows * columns * depth`, for a kernel that takes 64 bits
/// and whose grid grows with it.
void addCounts(Unit &U, const Launch &L, std::vector<NarrowValue> &Found);

/// Adds `cache + layer * rows * width`, for a kernel, if the unit widens a
/// product of such sides.
void addOffsets(Unit &U, const Launch &L, std::vector<NarrowValue> &Found);

/// \p S, if it multiplies two values in 32 bits and neither is a constant.
const clang::BinaryOperator *asNarrowProduct(Unit &U, const clang::Stmt *S);

/// Whether the constants of a launch make \p Product wrap.
bool wrapsInLaunch(Unit &U, const Program &Code, const Term &Product);

/// Whether \p Product, or a sum that it is in, is widened only to be the start
/// of a 64-bit variable. The variable's type shows that large values are meant.
bool startsWideVariable(Unit &U, const Function &F, const clang::Expr &Product);

} // namespace cuda_tidy

#endif
