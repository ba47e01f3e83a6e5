// The blocks that a program is, or may be, launched with.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_BLOCKSHAPES_H
#define CUDA_TIDY_ANALYSIS_DEVICE_BLOCKSHAPES_H

#include "analysis/device/Simulator.h"

namespace cuda_tidy {

class BlockShapes {
public:
  explicit BlockShapes(Unit &U);

  /// Those of its launches, if any is known. Otherwise guesses, smallest first,
  /// with one thread along each axis that the code does not read.
  llvm::SmallVector<BlockShape> of(const Program &Code) const;

private:
  /// Zero where a size is not known.
  using Sizes = std::array<unsigned, 3>;

  llvm::SmallVector<BlockShape> sizesOf(const Program &Code) const;

  Unit &U;
  llvm::DenseMap<const Function *, llvm::SmallVector<Sizes, 2>> Launched;
  llvm::DenseMap<const Function *, BlockShape::Arguments> Arguments;
  llvm::DenseMap<const Function *, BlockShape::Multiples> Factors;
};

} // namespace cuda_tidy

#endif
