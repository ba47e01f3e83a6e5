// Thrust waits for its work and throws, so it reports an earlier kernel's fault.
// RUN: %cuda_tidy --config={} --checks='-*,cuda-unchecked-call' %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not='{{assum}}ing'
#include <thrust/execution_policy.h>
#include <thrust/fill.h>

void waits(int *v) {
  cudaDeviceSynchronize();
  thrust::fill(thrust::device, v, v + 8, 0);
}

void doesNotWait(int *v) {
  cudaDeviceSynchronize();
  // CHECK: :[[@LINE-1]]:3: warning: the status of 'cudaDeviceSynchronize' is dropped
  thrust::fill(thrust::cuda::par_nosync, v, v + 8, 0);
}
