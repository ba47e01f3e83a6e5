// A fetch from a texture reference takes an int, so no wide index is meant.
// RUN: %cuda_tidy --checks='-*,cuda-index-overflow,cuda-removed-api' %s -- \
// RUN:   | FileCheck %s --implicit-check-not='warning: this {{product}}'
texture<int, 1> table;

__global__ void copy(int *v, size_t offset) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] = tex1Dfetch(table, offset + i * 2);
  v[offset + i * 2] = 0;
  // CHECK: :[[@LINE-1]]:{{.*}} can wrap in
}
