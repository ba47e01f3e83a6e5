// RUN: %check_tidy %s cuda-atomic-arch-support %t --arch sm_52,sm_61,sm_90
#include <cuda_fp16.h>

extern "C" __global__ void plain(double *d, unsigned short *s, int *i, float4 *v) {
  ::atomicAdd(d, 1.f);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: atomicAdd for 'double' needs compute capability 6.0, so it will not compile (on sm_52) [cuda-atomic-arch-support]
  // CHECK-FIXES: {{^}}  portableAtomicAdd(d, 1.f);
  atomicCAS(s, 1, 2);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: atomicCAS for 'unsigned short' needs compute capability 7.0, so it will not compile (on sm_52, sm_61) [
  // CHECK-FIXES: portableAtomicCAS(s, 1, 2);
  atomicOr_block(i, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: atomicOr_block for 'int' needs compute capability 6.0
  // CHECK-FIXES: portableAtomicOr_block(i, 1);
  atomicAdd(v, *v);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: atomicAdd for 'float4' needs compute capability 9.0
  // CHECK-FIXES: portableAtomicAdd(v, *v);
  atomicAdd(i, 1);
  // CHECK-FIXES: atomicAdd(i, 1);
}

namespace outer::inner {
template <class T> __global__ void generic(T *p) {
  auto old = atomicAdd(p, T(1));
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: atomicAdd for '__half' needs compute capability 7.0
  // CHECK-FIXES: auto old = portableAtomicAdd(p, T(1));
  p[1] = old;
}
template __global__ void generic(float *);
template __global__ void generic(__half *);
// CHECK-MESSAGES: :[[@LINE-1]]:26: note: in the instantiation 'outer::inner::generic<__half>', requested here
} // namespace outer::inner

// The other instantiations keep working.
namespace own {
struct Complex { float re, im; };
__device__ Complex atomicAdd(Complex *, Complex value) { return value; }
using ::atomicAdd;
template <class T> __global__ void sum(T *p) { atomicAdd(p, p[1]); }
// CHECK-MESSAGES: :[[@LINE-1]]:48: warning: atomicAdd for '__half'
// CHECK-FIXES: { portableAtomicAdd(p, p[1]); }
template __global__ void sum(Complex *);
template __global__ void sum(__half *);
} // namespace own

#define KEEP(call) call
__global__ void argument(double *d) { KEEP(atomicAdd(d, 1.0)); }
// CHECK-MESSAGES: :[[@LINE-1]]:44: warning: atomicAdd for 'double'
// CHECK-FIXES: KEEP(portableAtomicAdd(d, 1.0));

template <class T> __device__ void neverUsed(T *p) { atomicAdd(p, 1.0); }
