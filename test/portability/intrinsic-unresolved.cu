// Names that clang cannot resolve, with no other pass to fall back on.
// REQUIRES: cuda12
// RUN: not %tidy -checks='-*,cuda-intrinsic-arch-support' %s -- %cuda12_flags \
// RUN:   --cuda-device-only --offload-arch=sm_61 -ferror-limit=0 2>/dev/null \
// RUN:   | FileCheck %s --implicit-check-not=[cuda-intrinsic
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <mma.h>

namespace cg = cooperative_groups;
// CHECK: :[[@LINE+1]]:17: warning: wmma needs {{.*}} [cuda-intrinsic
using namespace nvcuda;

#define CLUSTER __cluster_dims__(2, 1, 1)
#define DISCARD(...)

// CHECK: :[[@LINE+1]]:17: warning: __cluster_dims__ needs {{.*}} [cuda-intrinsic
__global__ void CLUSTER plain(int *p) {
  // CHECK: :[[@LINE+1]]:14: warning: __reduce_or_sync needs {{.*}} [cuda-intrinsic
  auto any = __reduce_or_sync(~0u, *p);
  // CHECK: :[[@LINE+1]]:7: warning: cooperative_groups::this_cluster needs {{.*}} [cuda-intrinsic
  cg::this_cluster().sync();
  // CHECK: :[[@LINE+1]]:3: warning: wmma needs {{.*}} [cuda-intrinsic
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  // CHECK: :[[@LINE+1]]:8: warning: wmma needs {{.*}} [cuda-intrinsic
  *p = c.x[0];
  DISCARD(cg::this_cluster());
#if __CUDA_ARCH__ >= 700
  wmma::fill_fragment(c, 0);
#endif
}

// CHECK: :[[@LINE+1]]:14: warning: wmma needs {{.*}} [cuda-intrinsic
using Tile = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;
// CHECK: :[[@LINE+1]]:30: warning: wmma needs {{.*}} [cuda-intrinsic
__device__ float first(const Tile &tile, int c) {
  c += 1;
  // CHECK: :[[@LINE+1]]:10: warning: wmma needs {{.*}} [cuda-intrinsic
  return tile.x[c];
}
__device__ int other(int tile) { return tile; }

template <class T> __global__ void dropped(T *p) {
  // CHECK: :[[@LINE+1]]:12: warning: __hfma for '__nv_bfloat16' needs {{.*}} [cuda-intrinsic
  auto v = __hfma(p[0], p[1], p[2]);
  // CHECK: :[[@LINE+1]]:3: warning: wmma needs {{.*}} [cuda-intrinsic
  wmma::fill_fragment(v, 0);
}
void launch(__nv_bfloat16 *p) { dropped<<<1, 1>>>(p); }
