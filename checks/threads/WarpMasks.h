// Masks of warp functions that do not name the lanes which take part.

#ifndef CUDA_TIDY_THREADS_WARPMASKS_H
#define CUDA_TIDY_THREADS_WARPMASKS_H

#include "analysis/device/Simulator.h"

namespace cuda_tidy {

struct WrongMask {
  const Step *Call;
  /// A lane that calls and is not in the mask. Else the mask names too many.
  std::optional<unsigned> OmittedLane;
  /// What keeps lanes from the call, and where they wait instead.
  const Step *Branch = nullptr, *Elsewhere = nullptr;
  BlockShape Shape = {};
};

/// Whether \p S is the step of `x += __shfl_down_sync(0xffffffff, x, offset)`,
/// or a loop of them, in which the values of the upper 16 lanes join the lower.
/// CUB's reduction over 32 lanes is one too.
bool reducesWholeWarp(Unit &U, const Step &S);

std::vector<WrongMask> wrongMasks(Unit &U, const Program &Code);

} // namespace cuda_tidy

#endif
