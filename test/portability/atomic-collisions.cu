// Clang's own errors about these definitions vary, so they are not matched.
// DEFINE: %{tidy} = %tidy -config="{Checks: '-*,cuda-atomic-arch-support', CheckOptions: {CudaArchitectures: '52,61'}}" %s -- %cuda_flags
// DEFINE: %{match} = FileCheck %s --implicit-check-not='[cuda-atomic'
// RUN: not %{tidy} --cuda-host-only | %{match} --check-prefix=CHECK-MESSAGES-HOST
// RUN: not %{tidy} --cuda-device-only --offload-arch=sm_52 | %{match} --check-prefix=MAXWELL
// RUN: not %{tidy} --cuda-device-only --offload-arch=sm_61 | %{match} --check-prefix=CHECK-MESSAGES-PASCAL
// MAXWELL: error:
#include <cuda_fp16.h>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *, double value) { return value; }
#endif

// The guard holds in the host pass too.
#if __CUDA_ARCH__ < 700
__device__ __half atomicAdd(__half *, __half value) { return value; }
// CHECK-MESSAGES-HOST: :[[@LINE-1]]:19: warning: this atomicAdd for '__half' collides with the toolkit's, which the host pass and compute capability 7.0 and later declare [cuda-atomic-arch-support]
// CHECK-MESSAGES-HOST: :[[@LINE-2]]:19: note: guard it with '#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700'
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
__device__ int atomicAdd_block(int *, int value) { return value; }
// CHECK-MESSAGES-PASCAL: :[[@LINE-1]]:16: warning: this atomicAdd_block for 'int' collides {{.*}} [cuda-atomic-arch-support]
#endif

// Nvcc skips this; clang lacks the macro.
#if __CUDACC_VER_MAJOR__ < 8
__device__ int atomicOr_block(int *, int value) { return value; }
#endif

__global__ void kernel(double *d, __half *h, int *i) {
  atomicAdd(d, 1.0);
  atomicAdd(h, *h);
  atomicAdd_block(i, 1);
}
