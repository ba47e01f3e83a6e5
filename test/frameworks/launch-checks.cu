// Python reads no last error, and nor do PyTorch's guards. An operation on the GPU does.
//
// REQUIRES: torch
// RUN: %cuda_tidy --config={} --checks='-*,cuda-unchecked-launch,cuda-unchecked-call' --arch=sm_86 %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include "Inputs/torch.h"

Tensor guarded(Tensor t) {
  c10::cuda::CUDAGuard guard(t.device());
  negate<<<1, 32>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: nothing checks whether this launch was refused
  return t.view(-1);
}
Tensor summed(Tensor t) {
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "negate", [&] { negate<<<1, 32>>>(t.data_ptr<float>()); });
  return t.sum();
}
static Tensor shifted(Tensor t) { return t + 1; }
Tensor inHelper(Tensor t) {
  negate<<<1, 32>>>(t.data_ptr<float>());
  return shifted(t);
}
void notAlways(Tensor t, bool sums) {
  Tensor before = t.sum(), onHost = at::zeros({4}, at::kCPU);
  negate<<<1, 32>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: nothing checks whether this launch was refused
  if (sums) t.sum();
  onHost.sum();
}
void dispatched(Tensor t) {
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "negate", [&] {
    negate<<<1, 32>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: nothing checks whether this launch was refused
  });
  C10_CUDA_CHECK(cudaDeviceSynchronize());
}
void dropped(Tensor t) {
  cudaMemsetAsync(t.data_ptr(), 0, 4, getCurrentCUDAStream());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaMemsetAsync' is dropped
  t.zero_();
}
void checked(Tensor t) {
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "negate", [&] { negate<<<1, 32>>>(t.data_ptr<float>()); });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}
Tensor leavesEarly(Tensor t, bool sums) {
  negate<<<1, 32>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: nothing checks whether this launch was refused
  if (!sums) return t;
  return t.sum();
}
void inPlace(Tensor t, Tensor scales) {
  negate<<<1, 32>>>(t.data_ptr<float>());
  t *= scales;
}
void byMethod(Tensor t) {
  negate<<<1, 32>>>(t.data_ptr<float>());
  t.masked_fill_(t, 0);
}
