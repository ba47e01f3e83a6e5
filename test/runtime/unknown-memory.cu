// What is wrong wherever the memory lies.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-async-copy,cuda-memcpy-direction,cuda-memory-space' --arch=sm_86 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <cub/device/device_scan.cuh>

__global__ void count(int *result) { *result = 1; }

int early(int *result) {
  count<<<1, 1>>>(result);
  return *result;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads what the launch of 'count' writes, before any wait
}
int afterWait(int *result) {
  count<<<1, 1>>>(result);
  cudaDeviceSynchronize();
  return *result;
}
int eitherSide(int *result, bool onGpu) {
  if (onGpu) count<<<1, 1>>>(result);
  return onGpu ? 0 : *result;
}
int total(void *storage, size_t bytes, const int *v, int *sums, int n) {
  cub::DeviceScan::InclusiveSum(storage, bytes, v, sums, n);
  return sums[n - 1];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads what 'InclusiveSum' writes, before any wait
}

struct Buffer {
  float *data;
  void download(float *to) { cudaMemcpy(to, data, 64, cudaMemcpyDeviceToHost); }
};
void ontoItself(Buffer &buffer, float *v) {
  cudaMemcpy(v, v, 64, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpy' copies between the host and the device, but is given one pointer
  buffer.download(buffer.data);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} but is given one pointer for both
  buffer.download(v);
  float *onDevice = v;
  if (onDevice != v) cudaMemcpy(onDevice, v, 64, cudaMemcpyHostToDevice);
}

void allocatesFirst(int *v, int n) {
  size_t bytes = 0;
  void *storage;
  cudaMalloc(&storage, bytes);
  cub::DeviceScan::ExclusiveSum(nullptr, bytes, v, v, n);
  cub::DeviceScan::ExclusiveSum(storage, bytes, v, v, n);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'ExclusiveSum' is given storage that was allocated before its size was known
}
struct Workspace {
  explicit Workspace(size_t &bytes);
  void *get();
};
void keepsReference(int *v, int n) {
  size_t bytes = 0;
  Workspace storage(bytes);
  cub::DeviceScan::ExclusiveSum(nullptr, bytes, v, v, n);
  cub::DeviceScan::ExclusiveSum(storage.get(), bytes, v, v, n);
}
