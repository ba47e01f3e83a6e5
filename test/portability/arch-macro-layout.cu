// RUN: %check_tidy %s cuda-arch-macro-misuse %t --arch 75,86 --no-compile
// Every pass of the driver agrees, so no finding names targets.
// RUN: %cuda_tidy --config={} --checks=-*,cuda-arch-macro-misuse --arch=75,86 %s -- %nvcc \
// RUN:   | FileCheck %s --check-prefix=CHECK-MESSAGES --implicit-check-not='{{[(]on |[0-9]: (warning|error)}}'
#include <cuda_fp16.h>

struct Inner {
  __host__ __device__ Inner() : count{0} {}
#ifndef __CUDA_ARCH__
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: __CUDA_ARCH__ changes the layout of 'Inner'
  const char *label;
#endif
  int count;
};
struct Outer : Inner {};

#if __CUDA_ARCH__ >= 800
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: __CUDA_ARCH__ changes the layout of 'Tile'
#define TILE 32
#else
#define TILE 16
#endif
template <class T> struct Tile { T cells[TILE + 1]; };

#ifdef __CUDA_ARCH__
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: __CUDA_ARCH__ changes the layout of 'Pair'
typedef struct { int first, second; } Pair;
#else
typedef struct { int second, first; } Pair;
#endif
__constant__ Pair pair;
void upload(Pair p) { cudaMemcpyToSymbol(pair, &p, sizeof p); }

#if __CUDA_ARCH__ >= 800
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: __CUDA_ARCH__ changes the layout of 'Queue'
constexpr int Depth = 8;
#else
constexpr int Depth = 4;
#endif
struct Queue { int slots[Depth]; };

#ifdef __CUDA_ARCH__
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: __CUDA_ARCH__ changes the signature of kernel 'scale'
using real = float;
#else
using real = double;
#endif
__global__ void scale(real by) {}

__global__ void extra(int *out
#if __CUDA_ARCH__ >= 800
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: __CUDA_ARCH__ changes the signature of kernel 'extra'
                      , int stages
#endif
) {}

#if __CUDA_ARCH__ >= 800
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: __CUDA_ARCH__ changes the signature of kernel 'twice'
__global__ void twice(__half *v) {}
#else
__global__ void twice(float *v) {}
#endif

// The rest is silent.
struct SameSize {
#ifdef __CUDA_ARCH__
  __half value;
  float2 *points;
  float2 range;
  using Index = int;
  static constexpr int Lanes = 32;
  __device__ float get() const { return value; }
#else
  unsigned short value;
  void *points;
  float low, high;
  void print() const;
#endif
#if __CUDA_ARCH__ >= 900
  int onNoTarget;
#endif
};
struct DeviceOnly {
#if __CUDA_ARCH__ >= 800
  int scratch;
#endif
  int count;
};
__device__ DeviceOnly state;

#if __CUDA_ARCH__ >= 800
#define BOUNDS __launch_bounds__(256)
#define ONLY __restrict__
__global__ void same(float *in, unsigned n) {}
#else
#define BOUNDS
#define ONLY
__global__ void same(float *, unsigned) {}
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__global__ void onlyNewer(int n) {}
#endif

template <class T>
__global__ void BOUNDS run(T t, Outer *ONLY o, Queue q, SameSize s) {
  DeviceOnly local = state;
}
void start() { run<<<1, 1>>>(Tile<int>(), nullptr, {}, {}); }

struct Padded {
#ifndef __CUDA_ARCH__
  union { int key; unsigned word; };
#else
  int key;
#endif
  float value;
};
__global__ void takesPadded(Padded p) {}
