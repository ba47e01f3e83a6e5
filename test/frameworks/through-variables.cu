// A tensor stays known through a dense copy and through a pointer in a variable.
//
// REQUIRES: torch
// RUN: %cuda_tidy --config={} --arch=sm_86 %s \
// RUN:   --checks='-*,cuda-out-of-bounds,cuda-grid-rounding,cuda-uninitialized-memory,cuda-byte-count,cuda-stream-mismatch' \
// RUN:   -- %torch_flags | FileCheck %s --implicit-check-not=warning:
#include "Inputs/torch.h"

#define INDEX const int i = blockIdx.x * blockDim.x + threadIdx.x
#define CURRENT c10::cuda::getCurrentCUDAStream()

__global__ void unguarded(const float *in, float *sum) {
  INDEX;
  atomicAdd(sum, in[i]);
// CHECK: :[[@LINE-1]]:{{.*}} warning: read past the end of the memory at 'in'
}
void total(Tensor t, Tensor sum) {
  t = t.contiguous();
  const float *in = t.data_ptr<float>();
  unguarded<<<(t.numel() + 255) / 256, 256, 0, CURRENT>>>(in, sum.data_ptr<float>());
}

__global__ void add(float *v, int n) {
  INDEX;
  if (i < n)
    v[i] += 1;
}
void rounded_down(Tensor t) {
  t = t.contiguous();
  add<<<t.numel() / 256, 256, 0, CURRENT>>>(t.data_ptr<float>(), t.numel());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded down
}

Tensor unset(Tensor t) {
  Tensor out = at::empty_like(t);
  if (t.numel() == 0)
    return out;
  float *v = out.contiguous().data_ptr<float>();
  add<<<1, 32, 0, CURRENT>>>(v, 32);
// CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel adds to 'out', which nothing has set
  return out;
}
Tensor set_by_pointer(Tensor t) {
  Tensor out = at::empty_like(t);
  float *v = out.data_ptr<float>();
  cudaMemsetAsync(v, 0, out.nbytes(), CURRENT);
  add<<<1, 32, 0, CURRENT>>>(v, 32);
  return out;
}
Tensor set_later(Tensor t) {
  Tensor out = at::empty_like(t);
  float *v = out.data_ptr<float>();
  out.zero_();
  add<<<1, 32, 0, CURRENT>>>(v, 32);
  return out;
}

void cleared(Tensor t, Tensor mask) {
  cudaMemsetAsync(mask.data_ptr(), 0, mask.numel(), CURRENT);
  cudaMemsetAsync(t.data_ptr(), 0, t.numel(), CURRENT);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemsetAsync' wants bytes, but is given the number of a tensor's elements
  add<<<1, 32, 0, CURRENT>>>(t.data_ptr<float>(), 32);
}

void elsewhere(float *v, cudaStream_t stream);
void hands_on(Tensor t) {
  elsewhere(t.data_ptr<float>(), CURRENT);
  const cudaStream_t stream = c10::cuda::getDefaultCUDAStream().stream();
  elsewhere(t.data_ptr<float>(), stream);
// CHECK: :[[@LINE-1]]:{{.*}} warning: this call is given the default stream for a tensor's data
}

float *floats_of(Tensor &t) { return t.data_ptr<float>(); }
void cleared_for_helper(Tensor t) {
  cudaMemsetAsync(t.data_ptr(), 0, t.numel(), CURRENT);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemsetAsync' wants bytes, but is given the number of a tensor's elements
  add<<<1, 32, 0, CURRENT>>>(floats_of(t), 32);
}
