// Barriers of the grid that only some blocks reach.
// RUN: %tidy -checks='-*,cuda-divergent-barrier' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void leader(int *v) {
  if (blockIdx.x == 0) {
    v[threadIdx.x] = 0;
    cg::this_grid().sync();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid's barrier is not reached by all blocks alike
  }
}

__global__ void tiles(int *v, int count) {
  for (int tile = blockIdx.x; tile < count; tile += gridDim.x)
    cg::sync(cg::this_grid());
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid's barrier
}

__global__ void rounds(int *v, int count) {
  for (int first = 0; first < count; first += gridDim.x) {
    if (first + blockIdx.x < count)
      v[first + blockIdx.x] = 0;
    cg::this_grid().sync();
  }
}

__global__ void roles(int *v, int rows) {
  if (blockIdx.x >= rows)
    return;
  if (blockIdx.x == 0) {
    v[0] = 1;
    cg::this_grid().sync();
  } else {
    cg::this_grid().sync();
  }
}

__global__ void padded(int count) {
  for (int tile = blockIdx.x; tile < (count + gridDim.x - 1) / gridDim.x * gridDim.x; tile += gridDim.x)
    cg::this_grid().sync();
}
