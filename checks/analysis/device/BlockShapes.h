// The launches that a kernel is simulated with.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_BLOCKSHAPES_H
#define CUDA_TIDY_ANALYSIS_DEVICE_BLOCKSHAPES_H

#include "analysis/device/Simulator.h"

namespace cuda_tidy {

/// Those of its launches, if any is known. Otherwise guesses that its own code
/// allows, smallest first, with one thread along each axis that it does not
/// read.
llvm::SmallVector<BlockShape, 1> blockShapesOf(Unit &U, const Program &Code);

/// \p Shape again for each value of a parameter that leads into the other arm
/// of a branch: 0 for `if (flag)`, 3 for `if (mode == 3)`, 31 for `if (n <
/// 32)`. Nested tests are also set together.
std::vector<BlockShape> otherArmsOf(const Program &Code,
                                    const BlockShape &Shape);

/// Whether \p S is under a test of each parameter that \p Shape has chosen.
bool isInChosenArm(const Program &Code, const BlockShape &Shape, const Step &S);

/// Whether a launch has, or with none in sight is likely to have, more than one
/// thread along \p Axis of a block.
bool hasSeveralThreads(Unit &U, const Program &Code, unsigned Axis);

} // namespace cuda_tidy

#endif
