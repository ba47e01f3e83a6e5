// RUN: %check_tidy %s cuda-memset-value %t --arch sm_86
#include "Inputs/must.h"
#include <climits>
#include <cuda_fp16.h>

void wrong(int *i, float *f, short *s, float2 *pairs, __half *h, size_t n, cudaStream_t stream) {
  MUST(cudaMemset(i, 1, n));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemset' repeats one byte, so the 'int' elements will not hold 1
  // CHECK-MESSAGES: note: each becomes 0x01010101
  MUST(cudaMemsetAsync((void *)i, INT_MAX, n, stream));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} will not hold 2147483647
  // CHECK-MESSAGES: note: each becomes 0xffffffff
  MUST(cudaMemset2D(s, n, -2, n, n));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} will not hold -2
  // CHECK-MESSAGES: note: each becomes 0xfefe
  const float one = 1.f;
  MUST(cudaMemset(f, one, n));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'float' elements will not hold 1
  MUST(cudaMemset(f, -1.f, n));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} will not hold -1
  MUST(cudaMemset(f, 0.5f, n));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} will not hold 0.5
  MUST(cudaMemset(pairs, 0x100, n));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'float2' elements will not hold 256
  MUST(cudaMemset(h, 2, n));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} '__half' elements
}

#define POISON 0xCD
void right(int *i, short *s, uchar4 *pixels, void *raw, unsigned char *bytes, int value, size_t n) {
  MUST(cudaMemset(i, 0, n));
  MUST(cudaMemset(i, -1, n));
  MUST(cudaMemset(i, ~0u, n));
  MUST(cudaMemset(i, 255, n));
  MUST(cudaMemset(i, 127, n));
  MUST(cudaMemset(i, POISON, n));
  MUST(cudaMemset(i, 0x3f3f3f3f, n));
  MUST(cudaMemset(s, 0xffff, n));
  MUST(cudaMemset(i, 'x', n));
  MUST(cudaMemset(i, value, n));
  MUST(cudaMemset(i, 1, 1));
  MUST(cudaMemset((char *)i, 1, n));
  MUST(cudaMemset(pixels, 200, n));
  MUST(cudaMemset(raw, 1, n));
  MUST(cudaMemset(bytes, 1, n));
}

void swapped(float *f, size_t n) {
  MUST(cudaMemset(f, n * sizeof(float), 0));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemset' is given a size as its value
}
