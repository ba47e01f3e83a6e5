// The count that a grid is rounded up from may itself be rounded down.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-grid-rounding' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <cmath>

__global__ void pairs(float *v, int n) {
  const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  for (int k = i; k < i + 2 && k < n; ++k)
    v[k] = 0;
}
void inIntegers(float *v, int n) {
  const int workers = ceil(n / 2);
// CHECK: :[[@LINE-1]]:23: warning: the division is done in integers
  pairs<<<ceil(workers / 256.0), 256>>>(v, n);
}
void inReals(float *v, int n) {
  const int workers = ceil(n / 2.0);
  pairs<<<ceil(workers / 256.0), 256>>>(v, n);
}
void withoutParentheses(float *v, int n, int size) {
  pairs<<<n + size - 1 / size, size>>>(v, n);
  // CHECK: :[[@LINE-1]]:11: warning: only the 1 is divided
  const int blocks = n + 256 - 1 / 256;
  // CHECK: :[[@LINE-1]]:22: warning: only the 1 is divided
  pairs<<<blocks, 256>>>(v, n);
  pairs<<<(n + size - 1) / size, size>>>(v, n);
}
void withSpecialCase(float *v, int n, int m, bool part) {
  dim3 grid(1, 1, 1);
  grid.x = ceil(n / 512);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the division is done in integers
  if (part) {
    grid.x = (m + 511) / 512;
  }
  pairs<<<grid, 256>>>(v, n);
}
void mendedAfterwards(float *v, int n) {
  dim3 grid(1, 1, 1);
  grid.x = ceil(n / 512);
  if (grid.x * 512 != n)
    grid.x = n / 512 + 1;
  pairs<<<grid, 256>>>(v, n);
}
__global__ void whole(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void rest(float *v, int n) {
  if (threadIdx.x < n % 256)
    v[n - 1 - threadIdx.x] = 0;
}
void withKernelForRest(float *v, int n) {
  whole<<<ceil(n / 256), 256>>>(v);
  rest<<<1, 256>>>(v, n);
}
