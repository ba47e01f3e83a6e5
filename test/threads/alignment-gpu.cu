// Where dynamic shared memory starts, with and without static memory before it.
// REQUIRES: gpu
// RUN: %nvcc -arch=native %s -o %t && %t | FileCheck %s
// CHECK: alone: 0
// CHECK: after static: 16
#include <cstdio>

extern __shared__ char dynamic[];
__global__ void alone() {
  printf("alone: %d\n", int(__cvta_generic_to_shared(dynamic) % 1024));
}
__global__ void after_static() {
  __shared__ volatile int first;
  first = __cvta_generic_to_shared(dynamic) % 1024;
  printf("after static: %d\n", first);
}

int main() {
  alone<<<1, 1, 64>>>();
  after_static<<<1, 1, 64>>>();
  return cudaDeviceSynchronize();
}
