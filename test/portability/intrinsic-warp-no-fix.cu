// RUN: %check_tidy %s cuda-intrinsic-arch-support %t --arch sm_75 --no-compile
// RUN: sed 's/^#define FIRST.*/#define FIRST(v) v/' %s > %t/notes.cu
// RUN: %tidy -config='{Checks: "-*,cuda-intrinsic-arch-support", CheckOptions: {CudaArchitectures: sm_75}}' -fix-notes %t/notes.cu -- %cuda_flags --cuda-host-only
// RUN: FileCheck %s --check-prefix=NOTES --input-file=%t/notes.cu
// RUN: %nvcc -arch=sm_75 -cubin %t/notes.cu -o %t/notes.cubin
#define FIRST(v) __shfl(v, 0)

__device__ int helper(int v) { return __shfl_xor(v, 1); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __shfl_xor was removed
// CHECK-MESSAGES: note: no automatic fix: only part of the warp may take part
// CHECK-MESSAGES: note: call __shfl_xor_sync with the lanes that take part
// NOTES: {{^}}__device__ int helper(int v) { return __shfl_xor_sync(__activemask(), v, 1); }

__global__ void partial(int *p, int n) {
  p[0] = helper(p[0]);
  p[1] = threadIdx.x ? 0 : FIRST(p[1]);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __shfl was removed
  // CHECK-MESSAGES: note: no automatic fix: only part of the warp may take part
  if (threadIdx.x < 16)
    p[2] = helper(p[2]);
  p[3] = p[threadIdx.x] && __any(p[3]);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __any was removed
  for (int i = threadIdx.x; i < n; i += 32)
    p[4] = __all(p[4]);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __all was removed
  for (int i = 0; i < n; ++i) {
    p[5] = __shfl_up(p[5], 1);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __shfl_up was removed
    if (p[threadIdx.x])
      break;
  }
  int count = 4;
  if (threadIdx.x)
    count = 2;
  for (int i = 0; i < count; ++i)
    p[6] = __shfl(p[6], 1);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __shfl was removed
}

__global__ void leaves(int *p, int n) {
  if (threadIdx.x >= n)
    return;
  *p = __ballot(*p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __ballot was removed
}

// The one `return` is reached in another iteration by each thread.
__device__ int firstAbove(int n) {
  for (int i = 0;; ++i)
    if (i * n >= threadIdx.x)
      return i;
}
__global__ void searched(int *p, int n) {
  if (firstAbove(n) < 4)
    p[0] = __shfl(p[1], 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __shfl was removed
}
