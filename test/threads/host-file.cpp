// The sizes of allocations are judged in a file that has no device code too.
// RUN: %cuda_tidy --config={} --checks='-*,cuda-index-overflow' %s -- | FileCheck %s
#include <cuda_runtime.h>

cudaError_t allocate(float **v, int nx, int ny, int nz) {
  const size_t cells = nx * ny * nz;
  // CHECK: :[[@LINE-1]]:24: warning: this size of an allocation is computed in 32 bits
  return cudaMalloc(v, cells * sizeof(float));
}
