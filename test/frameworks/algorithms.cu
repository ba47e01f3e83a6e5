// Where CUB's and Thrust's algorithms run, and on which stream.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-memory-space,cuda-stream-mismatch,cuda-use-after-free,cuda-uninitialized-memory' --arch=sm_86 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// RUN: %cuda_tidy --config={} --checks='-*,cuda-memory-space,cuda-stream-mismatch,cuda-use-after-free,cuda-uninitialized-memory' --arch=sm_86 %s -- -std=c++17 \
// RUN:   -DTHRUST_CUB_WRAPPED_NAMESPACE=own | FileCheck %s --implicit-check-not=warning:
namespace own {}
using namespace own;
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <vector>

__global__ void negate(float *v) { v[threadIdx.x] = -v[threadIdx.x]; }

void hostResult(float *v, void *work, size_t bytes) {
  float sum;
  cub::DeviceReduce::Sum(work, bytes, v, &sum, 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: argument 4 points to pageable host memory, but 'Sum' runs on the GPU
}
void noStorage(float *v, float *sum) {
  void *work = nullptr;
  size_t bytes = 0;
  cub::DeviceReduce::Sum(work, bytes, v, sum, 9);
  cub::DeviceReduce::Sum(work, bytes, v, sum, 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'Sum' is given no storage again, so it only computes a size
}
void freedStorage(float *v, float *sum, size_t bytes) {
  void *work;
  cudaMalloc(&work, bytes);
  cudaFree(work);
  cub::DeviceReduce::Sum(work, bytes, v, sum, 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'Sum' uses memory that has been freed
}
float noPolicy() {
  float *v;
  cudaMalloc(&v, 36);
  return thrust::reduce(v, v + 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads device memory
}
float wrongPolicy(std::vector<float> &v) {
  return thrust::reduce(thrust::device, v.data(), v.data() + 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: argument 2 points to pageable host memory, but 'reduce' runs on the GPU
}
float otherStream(float *v, cudaStream_t stream) {
  negate<<<1, 32, 0, stream>>>(v);
  return thrust::reduce(thrust::device, v, v + 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'reduce' is on the default stream, but work on another stream uses the same memory
}

// The rest is right.
void sized(float *v, float *sum, cudaStream_t stream) {
  void *work = nullptr;
  size_t bytes = 0, other = 0;
  cub::DeviceReduce::Sum(work, bytes, v, sum, 9);
  cub::DeviceReduce::Sum(work, other, v, sum, 99);
  cudaMalloc(&work, bytes + other);
  negate<<<1, 32, 0, stream>>>(v);
  cub::DeviceReduce::Sum(work, bytes, v, sum, 9, stream);
}
float policies(std::vector<float> &host, thrust::device_vector<float> &device, cudaStream_t stream) {
  float *v = thrust::raw_pointer_cast(device.data());
  negate<<<1, 32, 0, stream>>>(v);
  float sum = thrust::reduce(thrust::cuda::par.on(stream), v, v + 9);
  sum += thrust::reduce(thrust::device_pointer_cast(v), thrust::device_pointer_cast(v) + 9);
  thrust::copy(host.data(), host.data() + 9, device.begin());
  return sum + thrust::reduce(host.data(), host.data() + 9) + thrust::reduce(device.begin(), device.end());
}
void staleStorage(float *v, float *result) {
  size_t bytes;
  cub::DeviceReduce::Sum(nullptr, bytes, v, result, 9);
  thrust::device_vector<char> work(bytes);
  cub::DeviceReduce::Sum(work.data().get(), bytes, v, result, 9);
  cub::DeviceReduce::Max(nullptr, bytes, v, result, 9);
  cub::DeviceReduce::Max(work.data().get(), bytes, v, result, 9);
  cub::DeviceScan::InclusiveSum(nullptr, bytes, v, result, 1 << 20);
  cub::DeviceScan::InclusiveSum(work.data().get(), bytes, v, result, 1 << 20);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'InclusiveSum' is given storage that was sized for another algorithm
  cub::DeviceScan::ExclusiveSum(nullptr, bytes, v, result, 1 << 24);
  work.resize(bytes);
  cub::DeviceScan::ExclusiveSum(work.data().get(), bytes, v, result, 1 << 24);
}
void forBoth(float *v, float *result) {
  size_t bytes, most;
  void *work;
  cub::DeviceScan::InclusiveSum(nullptr, most, v, result, 9);
  cub::DeviceReduce::Sum(nullptr, bytes, v, result, 9);
  cudaMalloc(&work, std::max(bytes, most));
  cub::DeviceReduce::Sum(nullptr, bytes, v, result, 9);
  cub::DeviceReduce::Sum(work, bytes, v, result, 9);
  cub::DeviceScan::InclusiveSum(nullptr, bytes, v, result, 9);
  cub::DeviceScan::InclusiveSum(work, bytes, v, result, 9);
}

void onlySized(float *v, float *sum) {
  size_t bytes = 0;
  cub::DeviceReduce::Sum(nullptr, bytes, v, sum, 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'Sum' is given no storage, so it only computes a size, which nothing reads
}
size_t sizeIsReturned(float *v, float *sum) {
  size_t bytes = 0;
  cub::DeviceReduce::Sum(nullptr, bytes, v, sum, 9);
  return bytes;
}
void sizedInFirstRound(float *v, float *sum) {
  size_t bytes = 0;
  void *work = nullptr;
  for (int round = 0; round < 2; ++round) {
    if (round == 1) cudaMalloc(&work, bytes);
    cub::DeviceReduce::Sum(work, bytes, v, sum, 9);
  }
}
void sizedInEachRound(float *v, float *sum) {
  size_t bytes = 0;
  for (int round = 0; round < 2; ++round)
    cub::DeviceReduce::Sum(nullptr, bytes, v, sum, 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'Sum' is given no storage, so
}
size_t readByReference(float *v, float *sum) {
  size_t bytes = 0, &same = bytes;
  cub::DeviceReduce::Sum(nullptr, bytes, v, sum, 9);
  return same;
}
void grow(void **storage, size_t *capacity, size_t bytes);
void notGrown(float *v, float *sum, void *storage, size_t capacity) {
  size_t bytes = 0;
  cub::DeviceReduce::Sum(nullptr, bytes, v, sum, 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'Sum' is given no storage, so it only computes a size, which nothing reads
  cub::DeviceReduce::Sum(storage, capacity, v, sum, 9);
  cub::DeviceReduce::Sum(nullptr, bytes, v, sum, 99);
  grow(&storage, &capacity, bytes);
  cub::DeviceReduce::Sum(storage, capacity, v, sum, 99);
}
size_t sizedAgainSometimes(float *v, float *sum, void *storage, size_t capacity, int n) {
  size_t bytes = 0;
  cub::DeviceReduce::Sum(nullptr, bytes, v, sum, 9);
  cub::DeviceReduce::Sum(storage, capacity, v, sum, 9);
  if (n) cub::DeviceReduce::Sum(nullptr, bytes, v, sum, n);
  return bytes;
}
