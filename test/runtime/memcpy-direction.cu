// RUN: %check_tidy %s cuda-memcpy-direction %t --arch sm_86
#include "Inputs/must.h"
#include <cuda.h>
#include <thrust/device_vector.h>
#include <vector>

__constant__ float table[16];
__device__ float *shared_pointer;

void kinds(float *unknown, cudaArray_t array, cudaStream_t s) {
  float stack[16], *dev, *pinned, *managed;
  MUST(cudaMalloc((void **)&dev, 64));
  MUST(cudaMallocHost(&pinned, 64));
  MUST(cudaMallocManaged(&managed, 64));
  MUST(cudaMemcpy(dev, stack, 64, cudaMemcpyDeviceToHost));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' copies from device to host, but the destination is device memory and the source is pageable host memory
  // CHECK-MESSAGES: note: the memory is allocated here
  // CHECK-MESSAGES: note: the memory is this variable
  // CHECK-MESSAGES: note: use cudaMemcpyHostToDevice, unless it is the pointers that are swapped
  MUST(cudaMemcpyAsync(pinned, dev, 64, cudaMemcpyHostToDevice, s));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} the source is device memory
  // CHECK-MESSAGES: note: use cudaMemcpyDeviceToHost
  MUST(cudaMemcpy2D(unknown, 8, dev, 8, 8, 8, cudaMemcpyHostToDevice));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} the source is device memory
  // CHECK-MESSAGES: note: use cudaMemcpyDefault
  MUST(cudaMemcpyToSymbol(shared_pointer, dev, sizeof dev));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} the source is device memory
  MUST(cudaMemcpy2DToArray(array, 0, 0, stack, 8, 8, 8, cudaMemcpyDeviceToDevice));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} the source is pageable host memory
  cuMemcpyHtoD(0, dev, 64);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cuMemcpyHtoD' copies from host to device, but the source is device memory

  MUST(cudaMemcpyToSymbol(shared_pointer, &dev, sizeof dev));
  MUST(cudaMemcpyToSymbol(table, dev, 64, 0, cudaMemcpyDeviceToDevice));
  MUST(cudaMemcpy(stack, dev, 64, cudaMemcpyDefault));
  MUST(cudaMemcpy(dev, pinned, 64, cudaMemcpyDeviceToDevice));
  MUST(cudaMemcpy(managed, managed + 8, 4, cudaMemcpyHostToDevice));
  MUST(cudaMemcpy(unknown, unknown + 8, 4, cudaMemcpyHostToDevice));
}

void containers(std::vector<float> &host, thrust::device_vector<float> &dev) {
  MUST(cudaMemcpy(&host[1], thrust::raw_pointer_cast(dev.data()), 4, cudaMemcpyHostToDevice));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} the destination is pageable host memory and the source is device memory
  MUST(cudaMemcpy(host.data(), dev.data().get(), 4, cudaMemcpyDeviceToHost));
  MUST(cudaMemcpy(thrust::raw_pointer_cast(&dev[1]), nullptr, 4, cudaMemcpyDeviceToHost));
  // CHECK-MESSAGES: :[[@LINE-1]]:8: warning: {{.*}} the destination is device memory
  auto wrapped = dev.data();
  MUST(cudaMemcpy(host.data(), thrust::raw_pointer_cast(wrapped), 4, cudaMemcpyDeviceToHost));
}

static void upload(float *to, const float *from) {
  MUST(cudaMemcpy(to, from, 64, cudaMemcpyHostToDevice));
}
static void either_way(float *to, const float *from, bool up) {
  if (up)
    MUST(cudaMemcpy(to, from, 64, cudaMemcpyHostToDevice));
  else
    MUST(cudaMemcpy(to, from, 64, cudaMemcpyDeviceToHost));
}
void helpers() {
  float stack[16], *dev;
  MUST(cudaMalloc(&dev, 64));
  upload(dev, stack);
  upload(stack, dev);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' copies from host to device
  // CHECK-MESSAGES: note: the call does that here
  either_way(stack, dev, false);
}
