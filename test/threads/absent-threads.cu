// Threads that have left neither fill a table nor take part in a reduction.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-uninitialized-memory,cuda-warp-sync' --arch=sm_86 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <cassert>

#define ITEM (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void weigh(float *v, const float *weights, int n) {
  if (ITEM >= n) return;
  __shared__ float s[16];
  if (threadIdx.x < 16) s[threadIdx.x] = weights[threadIdx.x];
  __syncthreads();
  v[ITEM] = s[0] * v[ITEM] + s[15];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: read of an element of 's' that no thread sets
}
__global__ void pairs(float *v, int n) {
  __shared__ float s[256];
  if (ITEM < n) s[threadIdx.x] = v[ITEM];
  __syncthreads();
  if (ITEM < n) v[ITEM] = s[threadIdx.x ^ 1];
}
void run(float *v, const float *weights, int n) {
  weigh<<<(n + 255) / 256, 256>>>(v, weights, n);
  pairs<<<(n + 255) / 256, 256>>>(v, n);
}

__device__ float warpSum(float x) {
  for (int step = 16; step > 0; step /= 2)
    x += __shfl_down_sync(0xffffffff, x, step);
  return x;
}
__global__ void aborts(float *v, const int *label) {
  if (label[ITEM] < 0) __trap();
  v[ITEM] = warpSum(v[ITEM]);
}
__global__ void votes(float *v, const int *label) {
  const bool isUsed = label[ITEM] >= 0;
  if (__all_sync(0xffffffff, isUsed) && isUsed) v[ITEM] = warpSum(v[ITEM]);
}
__global__ void byWarp(float *v, const int *label) {
  if (label[ITEM / 32] < 0) return;
  v[ITEM] = warpSum(v[ITEM]);
}
__global__ void byLane(float *v, const int *label) {
  if (label[ITEM] < 0) return;
  float x = v[ITEM];
  for (int step = 16; step > 0; step /= 2)
    x += __shfl_down_sync(0xffffffff, x, step);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: this reduces over all 32 lanes, but their data keep some
  v[ITEM] = x;
}
void reduce(float *v, const int *label) {
  aborts<<<8, 256>>>(v, label);
  votes<<<8, 256>>>(v, label);
  byWarp<<<8, 256>>>(v, label);
  byLane<<<8, 256>>>(v, label);
}
