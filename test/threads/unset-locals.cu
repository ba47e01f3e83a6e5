// Elements of a local array that nothing ever sets, and fresh memory that is returned.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-uninitialized-memory' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
__global__ void fewerInLoop(const float *in, float *out) {
  float pixel[4];
  for (int c = 0; c < 3; ++c) pixel[c] = in[c];
  out[threadIdx.x] = pixel[3];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: read of an element of 'pixel'
}
__global__ void fewerAtConstants(const float *in, float4 *out, int n) {
  float pixel[4];
  if (blockIdx.x * blockDim.x + threadIdx.x >= n) return;
  pixel[0] = pixel[1] = pixel[2] = *in;
  out[threadIdx.x] = make_float4(pixel[0], pixel[1], pixel[2], pixel[3]);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: read of an element of 'pixel'
}
__global__ void readInLoop(const float *in, float *out) {
  float pixel[4];
  for (int c = 0; c < 3; ++c) pixel[c] = in[c];
  for (int c = 0; c < 4; ++c) out[c] = pixel[c];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: read of an element of 'pixel'
}
__global__ void bothWays(const float *in, float *out) {
  float pixel[4];
  pixel[3] = 1;
  for (int c = 0; c < 3; ++c) pixel[c] = in[c];
  for (int c = 0; c < 4; ++c) out[c] = pixel[c];
}
__global__ void asManyAsGiven(const float *in, float *out, int channels) {
  float pixel[4];
  for (int c = 0; c < channels; ++c) pixel[c] = in[c];
  out[threadIdx.x] = pixel[3];
}
__global__ void queue(const float *in, float *out) {
  float window[4];
  for (int row = 0; row < 64; ++row) {
    for (int k = 0; k < 2; ++k) window[k] = window[k + 2];
    window[2] = in[row];
    out[row] = window[2];
  }
}

__global__ void total(const float *in, float *sum) { atomicAdd(sum, in[threadIdx.x]); }
float *returned(const float *in) {
  float *sum;
  cudaMalloc(&sum, sizeof(float));
  total<<<1, 64>>>(in, sum);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel adds to 'sum'
  return sum;
}
__global__ void ruledOutByHost(const float *in, float *out, int channels) {
  float pixel[4];
  for (int c = 0; c < 3; ++c) pixel[c] = in[c];
  if (channels > 3) out[3] = pixel[3];
}
template <class T> T *unset() { T *v; cudaMalloc(&v, sizeof(T)); return v; }
template <class T> T *zeros() { T *v; cudaMalloc(&v, sizeof(T)); cudaMemset(v, 0, sizeof(T)); return v; }
void fromHelpers(const float *in) {
  float *fresh = unset<float>(), *cleared = zeros<float>();
  total<<<1, 64>>>(in, fresh);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel adds to 'fresh'
  total<<<1, 64>>>(in, cleared);
}
