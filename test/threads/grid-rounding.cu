// Grids that leave the last items without a thread.
// RUN: %tidy -checks='-*,cuda-grid-rounding' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <math.h>

__global__ void mark(int *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = 1;
}

__global__ void strided(int *v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    v[i] = 1;
}

void run(int *v, int n) {
  mark<<<ceil(n / 256), 256>>>(v, n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the division is done in integers
  const int items = 1000;
  mark<<<items / 256, 256>>>(v, items);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down, so 232 of 1000 items get no thread
  mark<<<ceil(n / 256.0), 256>>>(v, n);
  mark<<<ceil((n + 255) / 256), 256>>>(v, n);
  mark<<<1024 / 256, 256>>>(v, 1024);
  // It may be a multiple by contract.
  mark<<<n / 256, 256>>>(v, n);
  strided<<<ceil(n / 256), 256>>>(v, n);
}
