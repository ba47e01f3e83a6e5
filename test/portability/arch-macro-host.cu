// RUN: %check_tidy %s cuda-arch-macro-misuse %t --arch 75,86 --pass host sm_86 --no-compile
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: __CUDA_ARCH__ chooses a value that host code uses
#define HAS_ASYNC
#define THREADS 1024
#define LOAD(p) (p)[0]
#else
#define THREADS 256
#define LOAD(p) (*(p))
#endif
#if __CUDA_ARCH__ >= 800
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: __CUDA_ARCH__ chooses a value that host code uses
constexpr int Stages = 4;
#else
constexpr int Stages = 2;
#endif
#if !defined(__CUDA_ARCH__)
#define LANES 1
#elif __CUDA_ARCH__ >= 800
#define LANES 32
#else
#define LANES 16
#endif
#ifdef __CUDA_ARCH__
#define BOTH __host__ __device__
#define ON_DEVICE 1
#else
#define BOTH
#define ON_DEVICE 0
#endif
#define AT_LEAST(n) (__CUDA_ARCH__ >= (n))

int values(int *p) { return THREADS + Stages + LANES + ON_DEVICE + LOAD(p); }

int branches(int n) {
#if __CUDA_ARCH__ < 600
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: this condition depends on __CUDA_ARCH__
  n += 1;
#endif
#ifdef HAS_ASYNC
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: this condition depends on __CUDA_ARCH__
  n += 2;
#endif
#if defined(OTHER)
  n += 3;
#elif AT_LEAST(900)
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: this condition depends on __CUDA_ARCH__
  n += 4;
#endif
#if ON_DEVICE
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: this condition depends on __CUDA_ARCH__
  n += 5;
#else
  n += 6;
#endif
  return [n] {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 530
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: this condition depends on __CUDA_ARCH__
    return n;
#else
    return -n;
#endif
  }();
}

template <class T> struct NeverUsed {
  T size() {
#if __CUDA_ARCH__ >= 700
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: this condition depends on __CUDA_ARCH__
    return 2;
#endif
    return 1;
  }
};

int silent(int n) {
#ifndef __CUDA_ARCH__
  n += 1;
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 530
  n += 2;
#endif
#if __CUDA_ARCH__ == 0
  n += 3;
#endif
#if defined(OTHER) && __CUDA_ARCH__ >= 800
  n += 4;
#endif
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
  for (int i = 0; i < 2; ++i)
    n += i;
  auto onGpu = [] __device__(int x) {
#if __CUDA_ARCH__ >= 800
    x += 1;
#endif
    return x;
  };
#ifndef __CUDA_ARCH__
  return n;
#else
  (void)n;
  return 0;
#endif
}

BOTH int either() {
#ifdef __CUDA_ARCH__
  return THREADS;
#else
  return 2;
#endif
}

#ifdef __CUDA_ARCH__
__host__ __device__
#endif
int guardedSpecifiers() {
#ifdef __CUDA_ARCH__
  return 1;
#else
  return 2;
#endif
}

constexpr int maybeOnDevice() {
#if __CUDA_ARCH__ >= 800
  return 1;
#else
  return 2;
#endif
}

#if __CUDA_ARCH__ >= 800
__device__ int helper() { return 1; }
#else
__device__ int helper() { return 2; }
#endif

cudaError_t hiddenFromDevicePass(void *memory) {
#ifdef __CUDA_ARCH__
  return cudaErrorNotSupported;
#else
  const cudaError_t status = cudaFree(memory);
  return status;
#endif
}
