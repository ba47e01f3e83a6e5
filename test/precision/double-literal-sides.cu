// RUN: %check_tidy %s cuda-double-literal %t --arch sm_86 --pass host sm_86
// A branch for the host is silent; one for the device needs a device pass.
__host__ __device__ float damp(float x) {
#ifndef __CUDA_ARCH__
  return x * 0.1;
#else
  return x * 0.2;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-FIXES: return x * 0.2f;
#endif
}
