// Grids that leave out items, where the kernel tests no plain `i < n`.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-grid-rounding,cuda-launch-limits' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <algorithm>
#include <vector>
__global__ void four(float *v, int n) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
  for (int k = 0; k < 4; ++k)
    if (first + k < n) v[first + k] = 0;
}
void down(float *v, int n) { four<<<(n / 4 + 127) / 128, 128>>>(v, n); }
// CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded down
void up(float *v, int n) { four<<<((n + 3) / 4 + 127) / 128, 128>>>(v, n); }
void multiples(float *v, int n) {
  if (n % 4 == 0) four<<<(n / 4 + 127) / 128, 128>>>(v, n);
}

__global__ void row(float4 *v, long n) {
  for (long i = threadIdx.x; i < n; i += blockDim.x) v[i].x = 0;
}
struct Layer { float4 *data; long width; };
void vectors(const Layer &l) { row<<<1, l.width / 4>>>(l.data, l.width / 4); }
// CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel loops over a count of any size
void atLeast(float4 *v, long n) { row<<<1, std::max(n, 1024L)>>>(v, n); }
// CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel loops over a count of any size
void atMost(float4 *v, long n) { row<<<1, std::min(n, 1024L)>>>(v, n); }
void withRest(float *v, int n) {
  four<<<(n / 4 + 127) / 128, 128>>>(v, n);
  cudaMemset(v + n / 4 * 4, 0, 12);
}
__global__ void each(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
void oneBlock(float *v, const std::vector<int> &items) { each<<<1, items.size()>>>(v); }
// CHECK: :[[@LINE-1]]:{{.*}} warning: the one block grows with a vector
void few(float *v, const std::vector<int> &items) {
  if (items.size() <= 1024) each<<<1, items.size()>>>(v);
}
void onY(float *v, const std::vector<int> &items) { each<<<dim3(4, items.size()), 32>>>(v); }
// CHECK: :[[@LINE-1]]:{{.*}} warning: nothing bounds the grid's y
void refused(float *v, const std::vector<int> &items) {
  if (items.size() > 1024) throw 1;
  each<<<1, items.size()>>>(v);
}
void own(float *v) { const std::vector<int> items{1, 2}; each<<<1, items.size()>>>(v); }
__global__ void twoHalves(float2 *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i].x = v[i + 512].x = 0;
}
void halves(float2 *v) { twoHalves<<<4, 128>>>(v, 1024); }
void sweep(float *v) {
  for (int n = 1 << 20; n >= 512; n >>= 1) four<<<(n / 4 + 127) / 128, 128>>>(v, n);
}
void padded(float *v, int least) {
  int n = 512;
  while (n < least) n <<= 1;
  four<<<(n / 4 + 127) / 128, 128>>>(v, n);
}
