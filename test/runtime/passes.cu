// Host code is judged once, and names no target, however many passes there are.
// RUN: %cuda_tidy --config={} --strict --arch=sm_75,sm_90 %s -- %nvcc | FileCheck %s --implicit-check-not=warning:
__device__ int generation() {
#if __CUDA_ARCH__ >= 900
  return 9;
#else
  return 7;
#endif
}
void release(void *p) { cudaFree(p); }
// CHECK: :[[@LINE-1]]:25: warning: the status of 'cudaFree' is dropped [cuda-unchecked-call]
