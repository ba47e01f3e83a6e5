// With an older toolkit, only a test of the version keeps `debug_synchronous` from being reported.
//
// REQUIRES: cuda12
// RUN: %tidy -checks='-*,cuda-removed-api' %s -- %cuda12_flags -std=c++17 | FileCheck %s --implicit-check-not=warning:
#include <cub/device/device_reduce.cuh>

void run(void *storage, size_t bytes, int *v) {
#if CUB_VERSION < 200000 || CUDART_VERSION < 13000
  cub::DeviceReduce::Sum(storage, bytes, v, v, 8, 0, true);
#endif
#ifndef QUIET
  cub::DeviceReduce::Sum(storage, bytes, v, v, 8, 0, true);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this form of 'Sum' was removed in CUDA 13
#endif
}
