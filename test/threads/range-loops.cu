// A loop over a local array has a known number of rounds.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-shared-memory-race,cuda-warp-sync' --arch=sm_86 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:

__global__ void reverse(float *v) {
  __shared__ float s[64];
  float own[4] = {v[0], v[1], v[2], v[3]};
  for (float &x : own) {
    s[threadIdx.x] = x;
    // CHECK: :[[@LINE-1]]:{{.*}} warning: write to shared 's' races
    __syncthreads();
    x = s[63 - threadIdx.x];
  }
  v[threadIdx.x] = own[3];
}
__global__ void once(float *v) {
  __shared__ float s[64];
  float own[1] = {v[0]};
  for (float &x : own) {
    s[threadIdx.x] = x;
    __syncthreads();
    x = s[63 - threadIdx.x];
  }
  v[threadIdx.x] = own[0];
}
__global__ void scan(float *v) {
  float own[2] = {v[0], v[1]};
  for (float &x : own)
    x += __shfl_up_sync(0xffff, x, 1);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: the mask of __shfl_up_sync omits lanes
  v[threadIdx.x] = own[1];
}
void run(float *v) {
  reverse<<<1, 64>>>(v);
  once<<<1, 64>>>(v);
  scan<<<1, dim3(16, 2)>>>(v);
}
