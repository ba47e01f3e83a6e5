// A guard, a stream, a bound and a result that are each a little out of place.
//
// REQUIRES: torch
// RUN: %cuda_tidy --config={} --checks='-*,cuda-missing-device-guard,cuda-stream-mismatch,cuda-out-of-bounds,cuda-uninitialized-memory' --arch=sm_86 %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include "Inputs/torch.h"
#include <cub/block/block_reduce.cuh>

void guardInBranch(Tensor t) {
  if (t.get_device() != c10::cuda::current_device()) {
    c10::cuda::CUDAGuard guard(t.device());
  }
  negate<<<1, 32, 0, getCurrentCUDAStream()>>>(t.data_ptr<float>());
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device
}

void start(float *v, cudaStream_t stream);
void onSide(Tensor t) {
  start(t.data_ptr<float>(), c10::cuda::getStreamFromPool().stream());
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this call is given a side stream
}
void onGuardedSide(Tensor t) {
  const auto side = c10::cuda::getStreamFromPool();
  c10::cuda::CUDAStreamGuard guard(side);
  start(t.data_ptr<float>(), side.stream());
}

__global__ void firstOfRow(float *v, int rows, int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < columns) v[row * columns] = 0;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this test bounds the index along x by 'columns'
}
void wrongCount(Tensor t) {
  c10::cuda::CUDAGuard guard(t.device());
  const int rows = t.size(0), columns = t.size(1);
  firstOfRow<<<(rows + 63) / 64, 64, 0, getCurrentCUDAStream()>>>(t.data_ptr<float>(), rows, columns);
}

__global__ void addsPart(const float *v, float *sum, float *right) {
  __shared__ cub::BlockReduce<float, 64>::TempStorage storage;
  const float total = cub::BlockReduce<float, 64>(storage).Sum(v[threadIdx.x]);
  if (threadIdx.x == 0) atomicAdd(right, total);
  atomicAdd(sum, total);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: only the first thread has the result
}
void joinWithCurrent(cudaStream_t stream);
void onJoinedSide(Tensor t) {
  const auto side = c10::cuda::getStreamFromPool();
  joinWithCurrent(side.stream());
  start(t.data_ptr<float>(), side.stream());
}
