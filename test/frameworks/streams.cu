// Work on a tensor's data belongs on PyTorch's current stream.
//
// REQUIRES: torch
// RUN: %cuda_tidy --config={} --checks='-*,cuda-stream-mismatch' --arch=sm_86 %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include "Inputs/torch.h"
#include <cub/device/device_reduce.cuh>
#include <thrust/device_ptr.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>

template <class T> __global__ void touch(T *v) { v[0] = 1; }
void dispatched(Tensor t) {
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "touch", [&] {
    touch<<<1, 1>>>(t.data_ptr<scalar_t>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'touch' uses a tensor's data on the default stream, and not on PyTorch's current stream
  });
}
__global__ void byAccessor(at::PackedTensorAccessor32<float, 2> v) { v[0][threadIdx.x] = 0; }
void accessor(Tensor t) {
  byAccessor<<<1, 32>>>(t.packed_accessor32<float, 2>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'byAccessor' uses a tensor's data on the default stream
}
void fill(Tensor t) {
  C10_CUDA_CHECK(cudaMemsetAsync(t.data_ptr(), 0, t.nbytes()));
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemsetAsync' uses a tensor's data on the default stream
  negate<<<1, 32, 0, getCurrentCUDAStream()>>>(t.data_ptr<float>());
}
void copy(Tensor t, float *out) {
  cudaMemcpy(out, t.const_data_ptr(), 4, cudaMemcpyDeviceToHost);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpy' uses a tensor's data on the default stream
}
void named(Tensor t) {
  auto stream = c10::cuda::getDefaultCUDAStream();
  negate<<<1, 32, 0, stream>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'negate' uses a tensor's data on the default stream
}
void captured(Tensor t) {
  cudaStream_t stream = 0;
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "touch", [&] { touch<<<1, 1, 0, stream>>>(t.data_ptr<scalar_t>()); });
// CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'touch' uses a tensor's data on the default stream
}
void byAddress(Tensor t) {
  float *v = t.data_ptr<float>();
  void *arguments[] = {&v};
  cudaLaunchKernel((void *)negate, 1, 32, arguments, 0, nullptr);
// CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'negate' uses a tensor's data on the default stream
}
void byConfig(Tensor t) {
  cudaLaunchConfig_t config = {};
  config.gridDim = config.blockDim = 1;
  cudaLaunchKernelEx(&config, negate, t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'negate' uses a tensor's data on the default stream
}
void byConfigWithStream(Tensor t) {
  cudaLaunchConfig_t config = {};
  config.gridDim = config.blockDim = 1;
  config.stream = getCurrentCUDAStream();
  cudaLaunchKernelEx(&config, negate, t.data_ptr<float>());
}
void waitedTooEarly(Tensor t) {
  Tensor out = at::zeros({t.item<int>()}, t.options());
  negate<<<1, 32>>>(out.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'negate' uses a tensor's data on the default stream
  cudaDeviceSynchronize();
}
void side(Tensor t) {
  cudaStream_t stream = c10::cuda::getStreamFromPool();
  negate<<<1, 32, 0, stream>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'negate' uses a tensor's data on a stream that does not wait for PyTorch's current stream
}
static void start(float *v) {
  negate<<<1, 32>>>(v);
// CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'negate' uses a tensor's data on the default stream
}
void byHelper(Tensor t) { start(t.data_ptr<float>()); }
static void startOn(float *v, cudaStream_t stream = nullptr) { negate<<<1, 32, 0, stream>>>(v); }
void defaulted(Tensor t) {
  startOn(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'negate' uses a tensor's data on the default stream
}
void algorithms(Tensor t, Tensor work) {
  size_t bytes = 0;
  float *v = t.data_ptr<float>();
  cub::DeviceReduce::Sum(nullptr, bytes, v, v + 9, 9);
  cub::DeviceReduce::Sum(work.data_ptr(), bytes, v, v + 9, 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'Sum' uses a tensor's data on the default stream
  thrust::fill(thrust::device, v, v + 9, 0.f);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'fill' uses a tensor's data on the default stream
  thrust::device_ptr<float> wrapped(v);
  thrust::fill_n(wrapped, 9, 0.f);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'fill_n' uses a tensor's data on the default stream
}

struct Pipeline {
  float *scratch;
  void run(const float *in) {
    add<<<1, 32>>>(in, in, scratch, 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'add' uses a tensor's data on the default stream
    negate<<<1, 32>>>(scratch);
// CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'negate' works beside a tensor's data on the default stream
  }
};
void piped(Pipeline &pipeline, Tensor t) { pipeline.run(t.data_ptr<float>()); }

// The rest is right.
void current(Tensor t, Tensor work, size_t bytes) {
  auto stream = getCurrentCUDAStream();
  float *v = t.data_ptr<float>();
  C10_CUDA_CHECK(cudaMemsetAsync(v, 0, 4, stream));
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "touch", [&] { touch<<<1, 1, 0, stream.stream()>>>(t.data_ptr<scalar_t>()); });
  cub::DeviceReduce::Sum(work.data_ptr(), bytes, v, v + 9, 9, stream);
  const auto policy = thrust::cuda::par.on(stream);
  thrust::fill(policy, v, v + 9, 0.f);
  startOn(v, stream);
}
void ownVector(Tensor t, int count) {
  thrust::device_vector<int> order(count);
  thrust::fill(thrust::device, order.begin(), order.begin() + count, 0);
  startOn(t.data_ptr<float>(), getCurrentCUDAStream());
}
void fenced(Tensor t) {
  cudaDeviceSynchronize();
  negate<<<1, 32>>>(t.data_ptr<float>());
  cudaDeviceSynchronize();
}
void waitedFor(Tensor t, float *out) {
  getCurrentCUDAStream().synchronize();
  cudaMemcpy(out, t.data_ptr(), 4, cudaMemcpyDeviceToHost);
}
void joined(Tensor t, cudaEvent_t ready) {
  cudaStream_t stream = c10::cuda::getStreamFromPool();
  cudaEventRecord(ready, getCurrentCUDAStream());
  cudaStreamWaitEvent(stream, ready);
  negate<<<1, 32, 0, stream>>>(t.data_ptr<float>());
}
void ownMemory(Tensor t) {
  float *scratch;
  cudaMalloc(&scratch, 128);
  negate<<<1, 32>>>(scratch);
  negate<<<1, 32, 0, getCurrentCUDAStream()>>>(t.data_ptr<float>());
}
void plain(float *v) { negate<<<1, 32>>>(v); }

static void onPoolStream(float *v) {
  negate<<<1, 32, 0, c10::cuda::getStreamFromPool()>>>(v);
  // CHECK: :[[@LINE-1]]:3: warning: the launch of 'negate' uses a tensor's data on a stream that does not wait
}
void throughPool(Tensor t) { onPoolStream(t.data_ptr<float>()); }

static void onOwnThread(float *v) {
  touch<<<1, 1, 0, cudaStreamPerThread>>>(v);
  // CHECK: :[[@LINE-1]]:3: warning: the launch of 'touch' uses a tensor's data
}
void perThread(Tensor t) { onOwnThread(t.data_ptr<float>()); }
