// The fixed calls print the right values, and so do the arguments after them.
// REQUIRES: gpu
// RUN: cp %s %t.cu
// RUN: %tidy -checks='-*,cuda-printf-zu-portability' -fix %t.cu -- %cuda_flags --cuda-host-only
// RUN: %nvcc -arch=native %t.cu -o %t
// RUN: %t | FileCheck %s --strict-whitespace
#include <cstdint>
#include <cstdio>

template <class... Values> __device__ void say(const char *format, Values... values) {
  printf(format, values...);
}

__global__ void show(size_t n, ptrdiff_t gap, intmax_t big, int byte) {
  printf("%zu %zx %d\n", n, n, 7);
  // CHECK: 5000000000 12a05f200 7
  printf("%td %jd %d\n", gap, big, 7);
  // CHECK-NEXT: -5 -9000000000 7
  printf("%hhu %hhd %d\n", byte, byte, 7);
  // CHECK-NEXT: 200 -56 7
  say("[%-12zu] [%*td] %d\n", n, 4, gap, 7);
  // CHECK-NEXT: [5000000000  ] [  -5] 7
}

int main() {
  show<<<1, 1>>>(5000000000, -5, -9000000000, 456);
  return cudaDeviceSynchronize() != cudaSuccess;
}
