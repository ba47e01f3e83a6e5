// A field that a method has just set holds that value.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-out-of-bounds,cuda-byte-count,cuda-grid-rounding,cuda-misaligned-access' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
__global__ void clear(float *v) {
  v[blockIdx.x * blockDim.x + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: write past the end
}
struct Cloud {
  float *points;
  int count;
  void pad();
  void make(int wanted) {
    count = wanted;
    cudaMalloc(&points, count * sizeof(float));
    clear<<<(count + 255) / 256, 256>>>(points);
    cudaMemset(points, 0, (count + 1) * sizeof(float));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemset' runs past the end
  }
  void makeWhole(int wanted) {
    count = wanted;
    cudaMalloc(&points, count * sizeof(float));
    pad();
    cudaMemset(points, 0, (count + 1) * sizeof(float));
  }
};
float *padded(size_t length) {
  float *v;
  cudaMalloc(&v, (length + 64) * sizeof(float));
  cudaMemset(v + length, 0, (length + 64) * sizeof(float));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemset' runs past the end
  cudaMemset(v + length, 0, 64 * sizeof(float));
  return v;
}
float *signal() { return padded(1000); }

__global__ void drift(float3 *places, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) places[i].x += 1, places[i].y += 1;
}
template <int Stride> __global__ void rows(const float *v, float2 *out) {
  out[threadIdx.x] = reinterpret_cast<const float2 *>(v + blockIdx.x * Stride)[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this access needs an address that is a multiple of 8
}
__global__ void evenRows(const float *v, float2 *out) {
  out[threadIdx.x] = reinterpret_cast<const float2 *>(v + blockIdx.x * 98)[threadIdx.x];
}
void run(float3 *places, float *v, float2 *out) {
  drift<<<1000 / 128, 128>>>(places, 1000);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is too small
  rows<99><<<4, 32>>>(v, out), evenRows<<<4, 32>>>(v, out);
}
struct Owner {
  float *data;
  int count;
  struct Part { Owner *whole; void grow() { whole->count += 64; } } part;
  void make(int wanted) {
    count = wanted;
    part.grow();
    cudaMalloc(&data, count * sizeof(float));
    cudaMemset(data, 0, (wanted + 1) * sizeof(float));
  }
};
