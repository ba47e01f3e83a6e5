// Products whose size shows only with their helpers, their twins or their launch.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-index-overflow' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <cstdint>
__device__ unsigned start(unsigned part, unsigned parts, unsigned total) {
  return part * total / parts;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this product can wrap in 32 bits before it is divided
}
__global__ void shares(float *v, unsigned total) { v[start(blockIdx.x, gridDim.x, total)] = 0; }

__global__ void twins(float *a, float *b, float *c, int width, int few) {
  a[int64_t(blockIdx.x) * width] = 0;
  b[blockIdx.x * width] = 0;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this offset is computed in 32 bits
  c[blockIdx.x * few] = 0;
}
__global__ void smallTwins(float *a, float *b, int width) {
  a[int64_t(blockIdx.x) * width] = 0;
  b[blockIdx.x * width] = 0;
}
__global__ void resample(const float *in, float *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i * 44100 / 48000];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this product can wrap in 32 bits before it is divided
  out[i] += in[i * 441 / 480];
}
void run(float *a, float *b) {
  smallTwins<<<64, 1>>>(a, b, 128);
  resample<<<1000, 256>>>(a, b);
}

cudaError_t allocate(float **to, size_t count) { return cudaMalloc(to, count * sizeof(float)); }
cudaError_t volume(float **to, int layers, int rows, int width) {
  return allocate(to, layers * rows * width);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this size of an allocation is computed in 32 bits
}
cudaError_t plane(float **to, int rows, int width) { return allocate(to, rows * width); }
