// The pass of a target reports a guard that lets this target through.
// RUN: %check_tidy %s cuda-atomic-arch-support %t --arch sm_52,sm_86 --pass sm_52
#include <nv/target>

__global__ void kernel(double *d) {
#if __CUDA_ARCH__ >= 800
  atomicAdd(d, 1.0);
#elif __CUDA_ARCH__ >= 500
  atomicAdd(d, 2.0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: atomicAdd for 'double' needs compute capability 6.0, so it will not compile (on sm_52) [
  // CHECK-FIXES: portableAtomicAdd(d, 2.0);
#endif
#ifdef __CUDA_ARCH__
  atomicAdd(d, 3.0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: atomicAdd for 'double'
  // CHECK-FIXES: portableAtomicAdd(d, 3.0);
#endif
  NV_IF_TARGET(NV_IS_DEVICE, (atomicAdd(d, 4.0);));
  // CHECK-MESSAGES: :[[@LINE-1]]:31: warning: atomicAdd for 'double'
  // CHECK-FIXES: (portableAtomicAdd(d, 4.0);)
}
