// Read before every file that nvcc compiles: clang's wrapper, and then what
// nvcc declares and the wrapper does not.

#ifndef __CUDA_TIDY_NVCC_H__
#define __CUDA_TIDY_NVCC_H__
#pragma clang system_header

// The wrapper would declare these on every target, where they collide with a
// correctly guarded fallback.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
#define __SM_60_ATOMIC_FUNCTIONS_HPP__
#endif
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 610
#define __SM_61_INTRINSICS_HPP__
#endif

// Clang's built-in variables have types of their own, which cannot be copied.
#define threadIdx __clang_threadIdx
#define blockIdx __clang_blockIdx
#define blockDim __clang_blockDim
#define gridDim __clang_gridDim
#include "__clang_cuda_builtin_vars.h"
#undef threadIdx
#undef blockIdx
#undef blockDim
#undef gridDim

// Clang implements only some of the fetches that the toolkit declares.
#if __cplusplus >= 201103L
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
template <class... __Arguments>
__attribute__((device)) void __nv_tex_surf_handler(__Arguments...);
#endif

#define cuuint32_t unsigned int
// See addPreludeFiles for what this brings about.
#define __CUDA_TIDY_IN_WRAPPER
#include "__clang_cuda_runtime_wrapper.h"
#undef __CUDA_TIDY_IN_WRAPPER
#undef cuuint32_t
#undef clock

// The wrapper leaves it empty, which breaks `#if __CUDACC__`.
#undef __CUDACC__
#define __CUDACC__ 1

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;

// Clang ignores the attribute, which would leave a host variable.
#undef __managed__
#define __managed__ __attribute__((device))

// Clang would judge it by the one target that it is told of, and allows less.
#if defined(__cluster_dims__) && __cplusplus >= 201103L
#undef __cluster_dims__
#define __cluster_dims__(...)                                                  \
  __attribute__((annotate("__cluster_dims__", dim3(__VA_ARGS__))))
#endif

// The checks read the block from the annotation.
#if defined(__block_size__) && __cplusplus >= 201103L
#undef __block_size__
#define __CUDA_TIDY_TUPLES(Block, ...) dim3 Block __VA_OPT__(, dim3 __VA_ARGS__)
#define __block_size__(...)                                                    \
  __attribute__((annotate("__block_size__", __CUDA_TIDY_TUPLES(__VA_ARGS__))))
#endif
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3 = 1, size_t, void *);

// Tile code is device code in which a block acts as one thread.
#ifdef __tile_global__
#undef __tile_global__
#undef __tile__
#undef __tile_builtin__
#define __tile_global__ __global__ __block_size__((1, 1, 1))
#define __tile__ __device__
#define __tile_builtin__ __device__
#endif

#define _CG_CLUSTER_INTRINSICS_AVAILABLE

#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

// The host has the device's min and max.
#define __CUDA_TIDY_MIN_MAX(Result, A, B)                                      \
  static inline Result min(A __a, B __b) {                                     \
    return (Result)__a < (Result)__b ? __a : __b;                              \
  }                                                                            \
  static inline Result max(A __a, B __b) {                                     \
    return (Result)__a > (Result)__b ? __a : __b;                              \
  }
#define __CUDA_TIDY_MIN_MAX_MIXED(Narrow, Wide)                                \
  __CUDA_TIDY_MIN_MAX(Narrow, Narrow, Narrow)                                  \
  __CUDA_TIDY_MIN_MAX(Wide, Wide, Wide)                                        \
  __CUDA_TIDY_MIN_MAX(Wide, Narrow, Wide)                                      \
  __CUDA_TIDY_MIN_MAX(Wide, Wide, Narrow)
__CUDA_TIDY_MIN_MAX_MIXED(int, unsigned int)
__CUDA_TIDY_MIN_MAX_MIXED(long, unsigned long)
__CUDA_TIDY_MIN_MAX_MIXED(long long, unsigned long long)
__CUDA_TIDY_MIN_MAX_MIXED(float, double)
#undef __CUDA_TIDY_MIN_MAX
#undef __CUDA_TIDY_MIN_MAX_MIXED
unsigned int umin(unsigned int, unsigned int), umax(unsigned int, unsigned int);
long long llmin(long long, long long), llmax(long long, long long);
unsigned long long ullmin(unsigned long long, unsigned long long),
    ullmax(unsigned long long, unsigned long long);

// More that the host has too.
float exp10(float), erfinv(float), j0(float), j1(float), jn(int, float),
    y0(float), y1(float), yn(int, float);
void sincos(float, float *, float *);
#define __CUDA_TIDY_DPX(Op)                                                    \
  int __vi##Op##_s32_relu(int, int), __vi##Op##3_s32(int, int, int),           \
      __vi##Op##3_s32_relu(int, int, int), __viadd##Op##_s32(int, int, int),   \
      __viadd##Op##_s32_relu(int, int, int),                                   \
      __vib##Op##_s32(int, int, bool *);                                       \
  unsigned __vi##Op##_s16x2_relu(unsigned, unsigned),                          \
      __vi##Op##3_u32(unsigned, unsigned, unsigned),                           \
      __vi##Op##3_s16x2(unsigned, unsigned, unsigned),                         \
      __vi##Op##3_u16x2(unsigned, unsigned, unsigned),                         \
      __vi##Op##3_s16x2_relu(unsigned, unsigned, unsigned),                    \
      __viadd##Op##_u32(unsigned, unsigned, unsigned),                         \
      __viadd##Op##_s16x2(unsigned, unsigned, unsigned),                       \
      __viadd##Op##_u16x2(unsigned, unsigned, unsigned),                       \
      __viadd##Op##_s16x2_relu(unsigned, unsigned, unsigned),                  \
      __vib##Op##_u32(unsigned, unsigned, bool *),                             \
      __vib##Op##_s16x2(unsigned, unsigned, bool *, bool *),                   \
      __vib##Op##_u16x2(unsigned, unsigned, bool *, bool *);
__CUDA_TIDY_DPX(min)
__CUDA_TIDY_DPX(max)
#undef __CUDA_TIDY_DPX
#if CUDA_VERSION >= 12080
unsigned short __nv_bswap16(unsigned short);
unsigned __nv_bswap32(unsigned);
unsigned long long __nv_bswap64(unsigned long long);
#endif

// What the device has, and the wrapper lacks or gives another type.
#undef __prof_trigger
__device__ void __prof_trigger(int);
__device__ clock_t clock();
__device__ int __signbit(double), __signbitl(long double),
    __finitel(long double), __isinfl(long double), __isnanl(long double);
__device__ void *__nv_aligned_device_malloc(size_t, size_t);
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__device__ int __reduce_add_sync(unsigned, int);
#endif
#if CUDA_VERSION >= 12080
__device__ float __tanhf(float);
#endif
#if CUDA_VERSION >= 13050
__device__ float __sin2pif(float), __cos2pif(float);
__device__ void __sincos2pif(float, float *, float *);
#endif

// A parameter that takes its type from another one, if the condition holds.
template <class T, bool = true> struct __cuda_tidy_like {};
template <class T> struct __cuda_tidy_like<T, true> {
  typedef T type;
};
#define __CUDA_TIDY_T typename __cuda_tidy_like<T>::type

template <class T> __device__ T __ldca(const T *);
template <class T> __device__ T __ldcg(const T *);
template <class T> __device__ T __ldcs(const T *);
template <class T> __device__ T __ldcv(const T *);
template <class T> __device__ T __ldlu(const T *);
template <class T> __device__ void __stwb(T *, __CUDA_TIDY_T);
template <class T> __device__ void __stwt(T *, __CUDA_TIDY_T);
template <class T> __device__ void __stcg(T *, __CUDA_TIDY_T);
template <class T> __device__ void __stcs(T *, __CUDA_TIDY_T);

#if CUDA_VERSION >= 12030 && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900)
#define __CUDA_TIDY_128(Scope)                                                 \
  template <class T>                                                           \
  __device__ typename __cuda_tidy_like<T, sizeof(T) == 16 &&                   \
                                              __alignof(T) >= 16>::type        \
  atomicCAS##Scope(T *, T, T);                                                 \
  template <class T>                                                           \
  __device__ typename __cuda_tidy_like<T, sizeof(T) == 16 &&                   \
                                              __alignof(T) >= 16>::type        \
  atomicExch##Scope(T *, T);
__CUDA_TIDY_128()
__CUDA_TIDY_128(_block)
__CUDA_TIDY_128(_system)
#undef __CUDA_TIDY_128
#endif

#if CUDA_VERSION >= 12080
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/sm_100_rt.h>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#define __CUDA_TIDY_ORDER int, int = __NV_THREAD_SCOPE_SYSTEM
#define __CUDA_TIDY_UPDATE(Name)                                               \
  template <class T>                                                           \
  __device__ T __nv_atomic_fetch_##Name(T *, __CUDA_TIDY_T,                    \
                                        __CUDA_TIDY_ORDER);                    \
  template <class T>                                                           \
  __device__ void __nv_atomic_##Name(T *, __CUDA_TIDY_T, __CUDA_TIDY_ORDER);
__CUDA_TIDY_UPDATE(add)
__CUDA_TIDY_UPDATE(sub)
__CUDA_TIDY_UPDATE(and)
__CUDA_TIDY_UPDATE(or)
__CUDA_TIDY_UPDATE(xor)
__CUDA_TIDY_UPDATE(min)
__CUDA_TIDY_UPDATE(max)
template <class T>
__device__ T __nv_atomic_load_n(const T *, __CUDA_TIDY_ORDER);
template <class T>
__device__ void __nv_atomic_load(const T *, T *, __CUDA_TIDY_ORDER);
template <class T>
__device__ void __nv_atomic_store_n(T *, __CUDA_TIDY_T, __CUDA_TIDY_ORDER);
template <class T>
__device__ void __nv_atomic_store(T *, const T *, __CUDA_TIDY_ORDER);
template <class T>
__device__ T __nv_atomic_exchange_n(T *, __CUDA_TIDY_T, __CUDA_TIDY_ORDER);
template <class T>
__device__ void __nv_atomic_exchange(T *, const T *, T *, __CUDA_TIDY_ORDER);
template <class T>
__device__ bool __nv_atomic_compare_exchange_n(T *, T *, __CUDA_TIDY_T, bool,
                                               int, __CUDA_TIDY_ORDER);
template <class T>
__device__ bool __nv_atomic_compare_exchange(T *, T *, const T *, bool, int,
                                             __CUDA_TIDY_ORDER);
__device__ void __nv_atomic_thread_fence(__CUDA_TIDY_ORDER);
#undef __CUDA_TIDY_UPDATE
#undef __CUDA_TIDY_ORDER
#endif
#undef __CUDA_TIDY_T

// What the patches of expressions name.
#if __cplusplus >= 201103L
template <class T>
using __cuda_tidy_class = __remove_cv(__remove_pointer(__decay(T)));
template <class T, class Then, class Else>
using __cuda_tidy_if_void =
    __type_pack_element<__is_void(__cuda_tidy_class<T>), Else, Then>;
// `x << __cuda_tidy_shift() << n` is constant for a negative x too.
struct __cuda_tidy_shift {
  template <class T> struct Left {
    T value;
    constexpr T operator<<(int n) const {
      return T(static_cast<unsigned long long>(value) << n);
    }
  };
  template <class T>
  friend constexpr Left<decltype(+T())> operator<<(T x, __cuda_tidy_shift) {
    return {x};
  }
};
#endif

#include "__cuda_tidy_show_macros.h"

#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#if __cplusplus >= 201103L
#include <utility>
#endif
#endif
