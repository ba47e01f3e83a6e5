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
__global__ void sideArray(float *rows, const float *sums, int groups, int length) {
  rows[size_t(blockIdx.x) * groups * length] = sums[blockIdx.x * groups];
}
__global__ void smallShares(float *v) { v[start(blockIdx.x, gridDim.x, 256)] = 0; }
__device__ int rowStart(int row) { return row * (row + 1) / 2; }
// CHECK: :[[@LINE-1]]:{{.*}} warning: this product can wrap in 32 bits before it is divided
__global__ void diagonal(float *packed) { packed[rowStart(blockIdx.x * blockDim.x + threadIdx.x)] = 1; }
__global__ void count(char *bases, int n) { if (threadIdx.x < n) bases[threadIdx.x] = 0; }
void large(float *packed, char *bases) {
  diagonal<<<240, 256>>>(packed);
  const int64_t pages = 1 << 16, small = pages * 1024;
  const int64_t length = pages * 50000;
  count<<<1, 1>>>(bases, length), count<<<1, 1>>>(bases, small), count<<<1, 1>>>(bases, int(length));
  // CHECK: :[[@LINE-1]]:26: warning: this value does not fit in the 32 bits
}
static void ifItFits(char *bases, int64_t length) {
  if (length <= INT32_MAX) count<<<1, 1>>>(bases, length);
}
void larger(char *bases) { ifItFits(bases, 3000000000); }
