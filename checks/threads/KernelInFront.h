// What a launch is given of the results of the launch just before it.

#ifndef CUDA_TIDY_THREADS_KERNELINFRONT_H
#define CUDA_TIDY_THREADS_KERNELINFRONT_H

#include "analysis/device/Accesses.h"

namespace cuda_tidy {

/// A call that starts a kernel: with `<<<>>>`, or by a function that takes the
/// kernel and ends in its arguments, as `cudaLaunchKernelEx` does.
struct KernelStart {
  const Function *In;
  const clang::CallExpr *Call;
  const Program *Code;
};

/// The start that comes just before \p Later in its function, with no wait and
/// no other work for the GPU between them.
std::optional<KernelStart> startInFrontOf(Unit &U, const KernelStart &Later);

/// Where \p Earlier writes the memory of \p Read, which \p Later makes; or
/// null.
const Step *writeBehind(Unit &U, const KernelStart &Earlier,
                        const KernelStart &Later, const Access &Read);

} // namespace cuda_tidy

#endif
