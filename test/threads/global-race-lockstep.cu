// Before 7.0, the lanes of a warp all read before any of them writes.
// RUN: %cuda_tidy --checks='-*,cuda-global-memory-race' --arch=60 %s -- %nvcc 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// RUN: %cuda_tidy --checks='-*,cuda-global-memory-race' --arch=60,75 %s -- %nvcc 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,NEW --implicit-check-not=warning:

__global__ void swapLanes(int *v) { v[threadIdx.x] = v[threadIdx.x ^ 1]; }
// NEW: :[[@LINE-1]]:37: warning: write to 'v' races

__global__ void swapWarps(int *v) { v[threadIdx.x] = v[threadIdx.x ^ 32]; }
// CHECK: :[[@LINE-1]]:37: warning: write to 'v' races

__global__ void count(int *v) { v[0] += threadIdx.x; }
// CHECK: :[[@LINE-1]]:33: warning: several threads update one element

void run(int *v) {
  swapLanes<<<1, 64>>>(v);
  swapWarps<<<1, 64>>>(v);
  count<<<1, 32>>>(v);
}
