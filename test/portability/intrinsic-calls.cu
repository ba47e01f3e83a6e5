// REQUIRES: cuda12
// RUN: %check_tidy %s cuda-intrinsic-arch-support %t --cuda12 --arch sm_52,sm_75,sm_90 --no-compile
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#define SUM(x) __reduce_add_sync(~0u, x)

__global__ void plain(int *i, __half *h, __nv_bfloat16 *b) {
  i[0] = __dp4a(i[1], i[2], i[3]);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __dp4a needs compute capability 6.1, so it will not compile (on sm_52)
  i[1] = SUM(i[0]);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __reduce_add_sync needs compute capability 8.0, so it will not compile (on sm_52, sm_75)
  h[0] = __hfma(h[0], h[1], h[2]);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __hfma for '__half' needs compute capability 5.3, so it will not compile (on sm_52)
  b[0] = __hfma(b[0], b[1], b[2]);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __hfma for '__nv_bfloat16' needs compute capability 8.0, so it will not compile (on sm_52, sm_75)
  if (false)
    __nanosleep(1);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __nanosleep needs
  // Emulated.
  h[1] = __hmul(h[0], h[1]) + h[2];
  b[1] = hexp(b[0]);
  i[2] = __hadd(i[0], i[1]);
#if __CUDA_ARCH__ >= 800
  i[3] = SUM(i[0]);
#endif
}

template <class T, bool Fast> __global__ void generic(T *p) {
  *p = hexp(*p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: hexp for '__half' needs
  if constexpr (Fast) {
    __nanosleep(*p);
    __nanosleep(1);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: __nanosleep needs
  }
}
template __global__ void generic<__half, false>(__half *);
template __global__ void generic<__nv_bfloat16, false>(__nv_bfloat16 *);

template <class T> __device__ T unused(T x) {
  nvcuda::wmma::fill_fragment(x, 0);
  return SUM(x);
}

namespace own {
__device__ int __dp2a_lo(int a, int b, int c) { return a * b + c; }
__global__ void mine(int *i) { i[0] = __dp2a_lo(i[1], i[2], i[3]); }
} // namespace own

// The host does not see this fallback.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
__device__ unsigned __match_any_sync(unsigned mask, int) { return mask; }
#endif
__global__ void served(int *i) { *i = __match_any_sync(~0u, *i); }

__global__ void __cluster_dims__(2, 1, 1) clustered() {}
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __cluster_dims__ needs compute capability 9.0
__global__ void __launch_bounds__(256, 1, 2) three() {}
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the third argument of __launch_bounds__ needs
__global__ void constant(const __grid_constant__ int n) {}
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: __grid_constant__ needs compute capability 7.0
template <int A, int B> constexpr int Product = A * B;
__global__ void __launch_bounds__(Product<8, 32>, 1) two() {}
template <int> __global__ void __cluster_dims__(2, 1, 1) neverMade() {}
// CHECK-MESSAGES: :[[@LINE-1]]:32: warning: __cluster_dims__ needs
__global__ void
#if __CUDA_ARCH__ >= 900
    __cluster_dims__(2, 1, 1)
#endif
        guarded() {}

namespace w = nvcuda::wmma;
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: wmma needs compute capability 7.0, so it will not compile (on sm_52)
__global__ void tiles(__nv_bfloat16 *b) {
  w::fragment<w::accumulator, 16, 16, 16, float> c;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: wmma needs
  w::fragment<w::matrix_a, 16, 16, 16, __nv_bfloat16, w::row_major> a;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: wmma for '__nv_bfloat16' needs compute capability 8.0, so it will not compile (on sm_75)
  // CHECK-MESSAGES: :[[@LINE-2]]:3: warning: wmma needs compute capability 7.0, so it will not compile (on sm_52)
  w::load_matrix_sync(a, b, 16);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: wmma for '__nv_bfloat16' needs
  // CHECK-MESSAGES: :[[@LINE-2]]:3: warning: wmma needs
}
