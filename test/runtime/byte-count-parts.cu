// Sizes that cover a part of each element, by mistake or on purpose.
// RUN: %tidy -checks='-*,cuda-byte-count' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <cuda_fp16.h>

void flags(int chunks, size_t bytes) {
  long long *carry;
  cudaMalloc(&carry, chunks * sizeof(long long));
  cudaMemset(carry, 0, chunks * sizeof(unsigned char));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemset' wants bytes, but is given a number of 'long long' elements
  cudaMemset(carry, 0, bytes * sizeof(char));
}

float3 corner(const float3 *result) {
  float3 most;
  cudaMemcpy(&most, result, sizeof(float), cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpy' counts with the size of 'float', but the elements are 'float3'
  cudaMemcpy(&most.x, result, sizeof(float), cudaMemcpyDeviceToHost);
  cudaMemcpy(&most, result, 3 * sizeof(float), cudaMemcpyDeviceToHost);
  return most;
}

float firstOnly(const float3 *result, const bool *flag) {
  float3 most, kept = {1, 2, 3};
  cudaMemcpy(&most, result, sizeof(float), cudaMemcpyDeviceToHost);
  cudaMemcpy(&kept, result, sizeof(float), cudaMemcpyDeviceToHost);
  int isSet = 0;
  cudaMemcpy(&isSet, (const void *)flag, sizeof(char), cudaMemcpyDeviceToHost);
  return most.x + kept.y + isSet;
}

void packed(unsigned *words, const half *values, int n) {
  cudaMalloc(&words, n * sizeof(half));
  cudaMemcpy(words, values, n * sizeof(half), cudaMemcpyHostToDevice);
}
void tooSmall(unsigned *words, int n) {
  cudaMalloc(&words, n * sizeof(half));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMalloc' counts with the size of 'half'
}
