// The checks read C and C++ files as they read CUDA files.
// RUN: %tidy -checks='-*,cuda-*' %s -- %cuda_flags -x c \
// RUN:   | FileCheck %s --check-prefixes=CHECK-MESSAGES,C --implicit-check-not='{{[.]c:[0-9:]+ (warning|error)}}'
// RUN: %tidy -checks='-*,cuda-*' %s -- %cuda_flags -x c++ \
// RUN:   | FileCheck %s --check-prefix=CHECK-MESSAGES --implicit-check-not='{{[.]c:[0-9:]+ (warning|error)}}'
// RUN: %cuda_tidy --config={} %s -- %nvcc \
// RUN:   | FileCheck %s --check-prefixes=CHECK-MESSAGES,C --implicit-check-not='{{[.]c:[0-9:]+ (warning|error)}}'
#include "Inputs/must.h"
#include <assert.h>
#include <cuda.h>

typedef struct { int *host, *dev; } Buffers;

int all(cudaStream_t s) {
  Buffers b;
  int stack[16];
  cudaMalloc((void **)&b.dev, 64);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'cudaMalloc' is dropped
  assert(cudaSetDevice(0) == cudaSuccess);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaSetDevice' is inside an assert
  MUST(cudaMallocHost((void **)&b.host, 64));
  Buffers copy = b;
  MUST(cudaMemcpy(stack, copy.dev, 64, cudaMemcpyHostToDevice));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' copies from host to device
  MUST(cudaMemcpy(b.dev, stack, 16, cudaMemcpyHostToDevice));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' wants bytes
  MUST(cudaMemsetAsync(b.dev, 1, 64, s));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemsetAsync' repeats one byte
  MUST(cudaMemcpyAsync(b.host, b.dev, 64, cudaMemcpyDeviceToHost, 0));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpyAsync' is on the default stream
  stack[0] = b.host[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads the destination
  stack[1] = b.dev[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads device memory
  MUST(cudaFree(b.host));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaFree' frees memory that needs 'cudaFreeHost'
#ifndef __cplusplus
  MUST(cuInit(0));
  // C: :[[@LINE-1]]:3: warning: a status of the CUDA driver is treated as one of the CUDA runtime
#endif
  return stack[0];
}
