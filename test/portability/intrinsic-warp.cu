// RUN: %check_tidy %s cuda-intrinsic-arch-support %t --arch sm_75
__device__ float warpSum(float v) {
  for (int step = warpSize / 2; step > 0; step /= 2)
    v += __shfl_down(v, step);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __shfl_down was removed in compute capability 7.0, so it will not compile (on sm_75)
    // CHECK-FIXES: v += __shfl_down_sync(0xffffffffu, v, step);
  return v;
}

inline __device__ int neverEmitted(int x) { return __any(x); }

template <class T> __global__ void whole(T *p, int n) {
  T v = threadIdx.x < n ? p[threadIdx.x] : 0;
  v = warpSum(v);
  if (blockIdx.x < n)
    v = __shfl(v, 0);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __shfl was removed
    // CHECK-FIXES: v = __shfl_sync(0xffffffffu, v, 0);
  if (__ballot(v > 0))
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __ballot was removed
  // CHECK-FIXES: if (__ballot_sync(0xffffffffu, v > 0))
    return;
  *p = v;
}
template __global__ void whole<int>(int *, int);
template __global__ void whole<float>(float *, int);
