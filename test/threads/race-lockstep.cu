// Before 7.0, the lanes of a warp all read before any of them writes.
// RUN: %cuda_tidy --checks='-*,cuda-*-memory-race' --arch=60 %s -- %nvcc 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// RUN: %cuda_tidy --checks='-*,cuda-*-memory-race' --arch=60,75 %s -- %nvcc 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,NEW --implicit-check-not=warning:

__global__ void swapLanes(int *v) { v[threadIdx.x] = v[threadIdx.x ^ 1]; }
// NEW: :[[@LINE-1]]:37: warning: write to 'v' races

__global__ void swapWarps(int *v) { v[threadIdx.x] = v[threadIdx.x ^ 32]; }
// CHECK: :[[@LINE-1]]:37: warning: write to 'v' races

__global__ void count(int *v) { v[0] += threadIdx.x; }
// CHECK: :[[@LINE-1]]:33: warning: several threads update one element

template <int Other> __global__ void swapShared(int *v) {
  __shared__ int s[64];
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  if constexpr (Other < 32)
    s[threadIdx.x] = s[threadIdx.x ^ Other];
  // NEW: :[[@LINE-1]]:5: warning: write to shared 's' races
  else
    s[threadIdx.x] = s[(threadIdx.x + 1) % Other];
  // CHECK: :[[@LINE-1]]:5: warning: write to shared 's' races
  __syncthreads();
  v[threadIdx.x] = s[threadIdx.x];
}

__global__ void countShared(int *v) {
  __shared__ int s[16];
  s[threadIdx.x / 2] = 0;
  __syncthreads();
  s[threadIdx.x / 2] = s[threadIdx.x / 2] + 1;
  // CHECK: :[[@LINE-1]]:3: warning:
  __syncthreads();
  v[threadIdx.x] = s[threadIdx.x / 2];
}

void run(int *v) {
  countShared<<<1, 32>>>(v);
  swapShared<1><<<1, 64>>>(v);
  swapShared<64><<<1, 64>>>(v);
  swapLanes<<<1, 64>>>(v);
  swapWarps<<<1, 64>>>(v);
  count<<<1, 32>>>(v);
}
