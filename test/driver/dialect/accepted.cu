// Code that nvcc accepts and plain clang rejects is analysed, with its findings
// at the right places.
// DEFINE: %{flags} = -arch=sm_80 -rdc=true --extended-lambda --expt-relaxed-constexpr -Xcompiler -fopenmp -I%S/Inputs
// DEFINE: %{tidy} = %cuda_tidy --config={} --checks=-cuda-global-memory-race
// RUN: %nvcc %{flags} -w -c %s -o %t.o
// RUN: %{tidy} %s -- %nvcc %{flags} | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
// RUN: %{tidy} --every-pass %s -- %nvcc %{flags} | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
// RUN: %if cuda12 %{ %{tidy} %s -- %nvcc12 %{flags} | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}' %}

// The project's own header, which clang's wrapper must not take for NVIDIA's.
#include "cuda.h"
#include <cuda/barrier>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <omp.h>

#if !__CUDACC__ || !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 12 || defined(__clang__) || \
    defined(__CUDA__) || defined(CUDA_VERSION) || __GNUC__ < 6
#error "the compiler's macros are not nvcc's"
#endif
#if !defined(__CUDACC_RDC__) || !defined(__CUDACC_EXTENDED_LAMBDA__) || \
    !defined(__CUDACC_RELAXED_CONSTEXPR__) || !defined(_OPENMP)
#error "the flags' macros are missing"
#endif

int host(int v, long rows, float f) {
  const int narrowed[] = {int{1.5}, char{300}, int(unsigned{-1})};
  register int clamped = (0 < v <= 8) + max(v, 0) + min(2u, v) + projectDevice();
  typeof(dim3) shape{rows, 1, 1};
  return clamped + shape.x + isfinite(f) + CLOCKS_PER_SEC + omp_get_max_threads();
}

template <class F> constexpr bool onGpu() { return __nv_is_extended_device_lambda_closure_type(F); }

unsigned blocks(cudaLaunchConfig_t launch) { return launch.gridDim.x; }

__managed__ int counter;
int peek() { return counter; }

__device__ unsigned lane(const uint3 &v) { return v.x; }
#define UNROLL #pragma unroll

__global__ void builtins(float *v, unsigned *p) {
  auto thread = threadIdx;
  asm("mov.u32 %0, %laneid;" : "=r"(p[lane(thread)]));
  asm volatile("st.global.u32 [%0], %1;" ::"l"(p) "r"(1));
  __stcs(v, __ldca(v + 1));
  __nv_atomic_fetch_add(&counter, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  UNROLL
  for (int i = 0; i < 4; ++i) v[i] *= 0.1;
  // CHECK: :[[@LINE-1]]:39: warning: double literal '0.1'
#pragma unroll
  v[4] *= 0.2;
  // CHECK: :[[@LINE-1]]:11: warning: double literal '0.2'
}

struct Tally { float n; __device__ Tally() : n(0) {} };
template <class T> __global__ void shared(T *v) {
  __shared__ cuda::barrier<cuda::thread_scope_block> gate;
  static __shared__ Tally t; v[0] = t.n * 0.3;
  // CHECK: :[[@LINE-1]]:43: warning: double literal '0.3'
}
template __global__ void shared(float *);

float area(float side);
__host__ __device__ float area(float side) { return side * 0.4; }
// CHECK: :[[@LINE-1]]:60: warning: double literal '0.4'

struct Cell { __device__ float value(float x) const; };
float Cell::value(float x) const { return x * 0.6; }
// CHECK: :[[@LINE-1]]:47: warning: double literal '0.6'

// nvcc only warns of this call.
__host__ __device__ int either() { return peek(); }

// As code on CUTLASS writes them.
template <class...> struct List {};
using Nested = List<List<int, float,>, List<int,
                                            >>;
struct Visitor { template <bool> __device__ float visit(float x) const { return x; } };
template <class V> __global__ void visits(V v, float *x) { *x = v.visit<true>(*x) * 0.7; }
// CHECK: :[[@LINE-1]]:85: warning: double literal '0.7'
template __global__ void visits(Visitor, float *);
template <class T> struct Scale { template <int N> static __device__ T by(T x) { return x * N; } };
template <class T> __global__ void scales(T *x) { *x = Scale<T>::by<2>(*x) * 0.8; }
// CHECK: :[[@LINE-1]]:78: warning: double literal '0.8'
template __global__ void scales(float *);

template <class Pair> __device__ void reset(Pair *p) { p[0] = {}; }
__global__ void pairs(half2 *h, __nv_bfloat162 *b, float2 *f, half x) {
  reset(h), reset(b), reset(f);
  h[1] = {x, x}; f->x *= 0.9;
  // CHECK: :[[@LINE-1]]:26: warning: double literal '0.9'
}

struct Gauge { Gauge(float x); float read() const; float level; };
inline __device__ Gauge::Gauge(float x) : level(x) {}
inline __device__ float Gauge::read() const { return level * 0.11; }
// CHECK: :[[@LINE-1]]:62: warning: double literal '0.11'
__global__ void reads(float *x) { *x = Gauge(*x).read(); }

// As Visual Studio formats a launch.
cudaError_t spaced(float *x) {
  reads << <1 << 2, 64 >> 1 >> > (x); reads<<<1, 2048>> >(x);
  // CHECK: :[[@LINE-1]]:39: warning: the block has 2048 threads
  return cudaGetLastError();
}

// The device's pass does not judge the calls of host code.
#ifdef __CUDA_ARCH__
__device__ unsigned spin(unsigned x) { return __funnelshift_l(x, x, 3); }
#else
#define spin(x) ((x) << 3 | (x) >> 29)
#endif
unsigned spinOnHost(unsigned x) { return spin(x); }

extern "C" static __constant__ float gain;
typedef float scalar;
__global__ void misplaced(scalar __restrict__ *x) { *x *= gain * 0.13; }
// CHECK: :[[@LINE-1]]:66: warning: double literal '0.13'
template <class T> __global__ void misplacedIn(T *x) { T __restrict__ *y = x; *y = 0; }
template __global__ void misplacedIn(float *);

cudaError_t braced(float *x) {
  reads<<<{2, 2}, {64, 32, 1}>>>(x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the block has 2048 threads
  return cudaGetLastError();
}

template <int N> struct Packed { long words[N]; __device__ float unpack(long w) const { return w; } };
template <int N> struct Heap : Packed<N> {
  using Packed<N>::words;
  __device__ float top() const { return unpack(words[0]) * 0.14; }
  // CHECK: :[[@LINE-1]]:60: warning: double literal '0.14'
};
template struct Heap<2>;

template <class T> __host__ __device__ float widened(T x);
#ifdef __CUDA_ARCH__
template <> inline __device__ float widened(int x) { return __int2float_rz(x) * 0.15; }
// CHECK: :[[@LINE-1]]:81: warning: double literal '0.15'
__device__ inline float lowered(float *p, float x) { return *p = x; }
#endif

// The host's pass does not instantiate a kernel's body.
template <class T> __global__ void lowers(T *x) { lowered(x, *x * 0.16); }
// CHECK: :[[@LINE-1]]:67: warning: double literal '0.16'
cudaError_t lower(float *x) { lowers<<<1, 1>>>(x); return cudaGetLastError(); }

struct Pool { template <class T> using Of = T *; };
template <class P> struct Table { using Slots = typename P::Of<float>; };
Table<Pool>::Slots slots = nullptr;

// nvcc reads the member of a class template only where it is used.
#ifdef __CUDA_ARCH__
#define USING_MATH(name) using ::name;
#else
#define USING_MATH(name)
#endif
template <class T> struct Angle { __host__ __device__ static T of(T x) { USING_MATH(phase); return phase(x); } };

// For a target, the class's own operator is not one that host code may call.
struct Raw { __host__ __device__ operator float() const; __host__ __device__ operator int() const; };
#ifdef __CUDA_ARCH__
__device__ Raw operator-(Raw, Raw);
#else
Raw operator-(Raw, Raw);
#endif
Raw spanOf(Raw a, Raw b) { return b - a; }
Raw lowest, widest = lowest - lowest;

template <bool Flag> int copyFilters(int);
template <bool> static int copyFilters(int n) { return n; }
template int copyFilters<true>(int);

// No `typename` before a dependent type that makes an object.
struct Loader {
  __device__ explicit Loader(float &) {}
  __device__ void load(float *) {}
};
struct LoaderTraits {
  using Load = Loader;
};
template <class Traits> __global__ void loadThrough(float *v) {
  Traits::Load(v[1]).load(v);
  v[0] *= 0.1;
  // CHECK: accepted.cu:[[@LINE-1]]:11: warning: double literal
}
template __global__ void loadThrough<LoaderTraits>(float *);
