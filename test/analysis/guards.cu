// No pass reports code that a guard keeps from the old target.
// RUN: %check_tidy %s cuda-atomic-arch-support %t --arch sm_52,sm_86 --pass host sm_52 sm_86
#include <nv/target>
#include <type_traits>

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
#include "Inputs/needs-sm60.cuh"
#define DEFINED_WHEN_TAKEN 1
#define ADD(p) atomicAdd(p, 1.0)
typedef double sum_t;
#else
#define DEFINED_WHEN_SKIPPED
#define ADD(p)
typedef float sum_t;
#endif
#define EXPRESSION (__CUDA_ARCH__ >= 600)

#ifdef __CUDA_ARCH__
constexpr int Arch = __CUDA_ARCH__;
#else
constexpr int Arch = 1000;
#endif

template <class T> __device__ void inner(T *p) { atomicAdd(p, T(1)); }
template <class T> __device__ void outer(T *p) { inner(p); }
template <class T> struct Box {
  __device__ void add(T *p) { atomicAdd(p, T(1)); }
};
template <int A, class T> __device__ void byArgument(T *p) {
  if constexpr (A >= 600)
    atomicAdd(p, 1.0);
}
template <class T> __device__ void byConstant(T *p) {
  if constexpr (Arch >= 600)
    atomicAdd(p, 1.0);
}
template <class T> __device__ void byTag(T *p, std::true_type) { atomicAdd(p, 1.0); }
template <class T> __device__ void byTag(T *, std::false_type) {}

__global__ void kernel(double *d, sum_t *sum) {
#if __CUDA_ARCH__ < 600
#elif __CUDA_ARCH__ < 900
  atomicAdd(d, 1.0);
#endif
#if DEFINED_WHEN_TAKEN
  atomicAdd(d, 1.0);
  outer(d);
  Box<double>().add(d);
  [&] { atomicAdd(d, 1.0); }();
#endif
#ifndef DEFINED_WHEN_SKIPPED
  atomicAdd(d, 1.0);
#endif
#if EXPRESSION
  atomicAdd(d, 1.0);
#endif
  ADD(d);
  atomicAdd(sum, 1);
  NV_IF_TARGET(NV_PROVIDES_SM_60, (atomicAdd(d, 1.0);));
  NV_DISPATCH_TARGET(NV_PROVIDES_SM_60, (atomicAdd(d, 1.0);), NV_ANY_TARGET, ());
  byArgument<Arch>(d);
  byConstant(d);
  byTag(d, std::bool_constant<(Arch >= 600)>());
}
