// The host pass cannot see the fallback for double, and the fix must not lose it.
// RUN: %check_tidy %s cuda-atomic-arch-support %t --arch sm_52,sm_86
#include <cuda_fp16.h>

namespace own {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *, double value) { return value; }
#endif
template <class T> __global__ void sum(T *p) { atomicAdd(p, p[1]); }
// CHECK-MESSAGES: :[[@LINE-1]]:48: warning: atomicAdd for '__half'
// CHECK-FIXES: { portableAtomicAdd(p, p[1]); }
template __global__ void sum(double *);
template __global__ void sum(__half *);
} // namespace own
