// What a kernel's own code says about the size of its block.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_BLOCKEVIDENCE_H
#define CUDA_TIDY_ANALYSIS_DEVICE_BLOCKEVIDENCE_H

#include "analysis/device/Program.h"

namespace cuda_tidy {

struct BlockEvidence {
  explicit BlockEvidence(const Program &Code);

  bool allows(std::array<unsigned, 3> Size) const;

  /// From `__launch_bounds__`.
  unsigned MostThreads;
  /// For each axis: 256 for `__shared__ float s[256]; s[threadIdx.x] = ...`.
  std::array<unsigned, 3> Longest;
  /// For each axis: 4 for `for (...; row += 4) s[row + threadIdx.y] = ...`,
  /// where more threads would fill each other's rows. Zero without such a loop.
  std::array<unsigned, 3> Stride{};
};

} // namespace cuda_tidy

#endif
