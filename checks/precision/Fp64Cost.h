// The note that says what FP64 costs.

#ifndef CUDA_TIDY_PRECISION_FP64COST_H
#define CUDA_TIDY_PRECISION_FP64COST_H

#include "arch/Gpus.h"

namespace cuda_tidy {

/// For the worst of \p Targets; empty if there is none.
inline std::string fp64CostOn(llvm::ArrayRef<Target> Targets) {
  const std::optional<Target> Worst = slowestAtFp64(Targets);
  if (!Worst)
    return "";
  const int Divisor = gpuOf(*Worst).Fp64Divisor;
  return Divisor == Gpu::NoFp64
             ? Worst->name() + " has no FP64 and demotes double to float"
             : "FP64 runs at 1/" + std::to_string(Divisor) +
                   " of the FP32 rate on " + Worst->name();
}

} // namespace cuda_tidy

#endif
