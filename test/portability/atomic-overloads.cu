// No finding where an overload of the user's or of a library's takes the call.
// RUN: %check_tidy %s cuda-atomic-arch-support %t --arch sm_52,sm_86 --pass host sm_52 \
// RUN:   -- -isystem %S/Inputs/library -I%S/Inputs/library
#include <fallbacks.h>

// Without cuda_fp16.h, nothing collides.
struct __half { short bits; };
__device__ __half atomicAdd(__half *, __half value) { return value; }

namespace compat {
__device__ double atomicAdd(double *, double value) { return value; }
__global__ void inside(double *d) { atomicAdd(d, 1.0); }
} // namespace compat

template <class T> __device__ void earlier(T *p) { atomicXor(p, *p); }
struct Pair { int a, b; };
__device__ void atomicXor(Pair *, Pair) {}

#define DEFINE_MAX(T) __device__ T atomicMax(T *, T value) { return value; }
DEFINE_MAX(float)

struct Member {
  __device__ void atomicSub(double *, double) {}
  __device__ void use(double *d) { atomicSub(d, 1.0); }
};

__global__ void kernel(__half *h, Pair *p, float *f, unsigned short *s) {
  atomicAdd(h, *h);
  earlier(p);
  atomicMax(f, 1.f);
  atomicMin(f, 1.f);
  atomicCAS(s, (unsigned short)1, (unsigned short)2);
}
