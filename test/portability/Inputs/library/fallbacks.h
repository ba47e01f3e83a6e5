#pragma once
typedef long long library_int;
__device__ inline float atomicMin(float *, float value) { return value; }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
__device__ inline unsigned short atomicCAS(unsigned short *, unsigned short, unsigned short value) {
  return value;
}
#endif
