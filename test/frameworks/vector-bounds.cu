// A vector of Thrust's has the size that it was made with.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-out-of-bounds' --arch=sm_86 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include <thrust/device_vector.h>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void unguarded(float *v) { v[INDEX] = 0; }
// CHECK: :[[@LINE-1]]:{{.*}} warning: write past the end of the memory at 'v'
__global__ void guarded(float *v, int n) { if (INDEX < n) v[INDEX] = 0; }
__global__ void padded(float *v) { v[INDEX] = 0; }
__global__ void grown(float *v) { v[INDEX] = 0; }

void run(int n) {
  const int blocks = (n + 255) / 256;
  thrust::device_vector<float> exact(n), whole(blocks * 256), later(n);
  unguarded<<<blocks, 256>>>(exact.data().get());
  guarded<<<blocks, 256>>>(thrust::raw_pointer_cast(exact.data()), n);
  padded<<<blocks, 256>>>(whole.data().get());
  later.resize(blocks * 256);
  grown<<<blocks, 256>>>(later.data().get());
}

__global__ void inWholeBlocks(float *v) { v[INDEX] = 0; }
void tested(int n) {
  thrust::device_vector<float> v(n);
  if (v.size() % 256 != 0) throw 1;
  inWholeBlocks<<<(n + 255) / 256, 256>>>(v.data().get());
}
