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
