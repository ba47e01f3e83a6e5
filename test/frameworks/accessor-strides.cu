// An offset into a 32-bit accessor fits its type.
//
// REQUIRES: torch
// RUN: %cuda_tidy --config={} --checks='-*,cuda-index-overflow' --arch=sm_86 %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <ATen/core/Tensor.h>

__global__ void clear(at::PackedTensorAccessor32<float, 2> t, float *v, int width) {
  const int64_t own = blockIdx.x * t.stride(0) + threadIdx.x;
  const int64_t other = blockIdx.x * width + threadIdx.x;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this product of launch indices can wrap
  t.data()[own] = v[other];
}
