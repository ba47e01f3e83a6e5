// REQUIRES: cuda12
// RUN: %check_tidy %s cuda-removed-api %t --cuda12 --no-compile -- %cuda12_flags -x c
#include <cuda_runtime.h>
#include <texture_fetch_functions.h>
// CHECK-MESSAGES: :[[@LINE-1]]:10: warning: 'texture_fetch_functions.h' was removed in CUDA 13

int speed(struct cudaDeviceProp *p) {
  cudaThreadSynchronize();
// CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'cudaThreadSynchronize' was removed in CUDA 13
// CHECK-FIXES: cudaDeviceSynchronize();
  cudaMemPrefetchAsync(p, 4, 0, 0);
// CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this form of 'cudaMemPrefetchAsync' was removed in CUDA 13
  return p->clockRate;
// CHECK-MESSAGES: :[[@LINE-1]]:13: warning: 'cudaDeviceProp::clockRate' was removed in CUDA 13
}
