// All 32 lanes take part in a warp's reduction, unless it is told how many.
// RUN: %cuda_tidy --config={} --checks='-*,cuda-warp-sync' --arch=sm_86 %s -- %nvcc \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include <cub/warp/warp_reduce.cuh>

using Warp = cub::WarpReduce<float>;

__global__ void guarded(const float *v, float *sum, int n) {
  __shared__ Warp::TempStorage work[8];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const float part = Warp(work[threadIdx.x / 32]).Sum(v[i]);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this reduces over all 32 lanes
  if (threadIdx.x % 32 == 0)
    atomicAdd(sum, part);
}

__global__ void padded(const float *v, float *sum, int n) {
  __shared__ Warp::TempStorage work[8];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float part = Warp(work[threadIdx.x / 32]).Sum(i < n ? v[i] : 0);
  if (threadIdx.x % 32 == 0)
    atomicAdd(sum, part);
}

__global__ void counted(const float *v, float *sum) {
  __shared__ Warp::TempStorage work;
  const float part = Warp(work).Sum(v[threadIdx.x], 20);
  if (threadIdx.x == 0)
    *sum = part;
}

void run(const float *v, float *sum, int n) {
  guarded<<<(n + 255) / 256, 256>>>(v, sum, n);
  padded<<<(n + 255) / 256, 256>>>(v, sum, n);
  counted<<<1, 20>>>(v, sum);
}
