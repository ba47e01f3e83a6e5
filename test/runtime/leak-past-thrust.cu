// Thrust's algorithms keep no memory that they work on.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-resource-leak' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/find.h>

void filled() {
  int *d;
  cudaMalloc(&d, 8);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'd' is never given to 'cudaFree'
  thrust::fill(thrust::device, d, d + 2, 0);
}
int *found() {
  int *d;
  cudaMalloc(&d, 8);
  return thrust::find(thrust::device, d, d + 2, 0);
}
int main() {
  for (;;) {
    filled();
    cudaFree(found());
  }
}
