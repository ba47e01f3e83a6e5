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

#define cuuint32_t unsigned int
#include "__clang_cuda_runtime_wrapper.h"
#undef cuuint32_t

// The wrapper leaves it empty, which breaks `#if __CUDACC__`.
#undef __CUDACC__
#define __CUDACC__ 1

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;

#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>
#if __cplusplus >= 201103L
#include <utility>
#endif

// Clang ignores the attribute, which would leave a host variable.
#undef __managed__
#define __managed__ __attribute__((device))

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

// A parameter that takes its type from another one, if the condition holds.
template <class T, bool = true> struct __cuda_tidy_like {};
template <class T> struct __cuda_tidy_like<T, true> {
  typedef T type;
};
#define __CUDA_TIDY_T typename __cuda_tidy_like<T>::type

template <class T> __device__ T __ldca(const T *);
template <class T> __device__ T __ldlu(const T *);
template <class T> __device__ void __stwb(T *, __CUDA_TIDY_T);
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
#endif
