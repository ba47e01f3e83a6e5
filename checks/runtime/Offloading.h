// Host code that a pragma moves to the GPU.

#ifndef CUDA_TIDY_RUNTIME_OFFLOADING_H
#define CUDA_TIDY_RUNTIME_OFFLOADING_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// Whether OpenACC or OpenMP moves some of \p F to the GPU.
bool offloads(Unit &U, const Function &F);

} // namespace cuda_tidy

#endif
