// Each finding is printed once, with the targets that it holds for, however the
// passes are grouped.
// RUN: %cuda_tidy --config={} --checks=modernize-use-nullptr --arch=52,61,75,86 %s -- %nvcc > %t.grouped
// RUN: %cuda_tidy --config={} --checks=modernize-use-nullptr --arch=86,75,61,52 --every-pass %s -- %nvcc > %t.each
// RUN: FileCheck %s --input-file=%t.grouped --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
// RUN: FileCheck %s --input-file=%t.each --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

#include <cuda_fp16.h>

__global__ void k(float *v, double *d, __half *h) {
  v[0] *= 0.1;
  // CHECK: :[[@LINE-1]]:11: warning: double literal '0.1' moves this arithmetic to FP64 [
#if __CUDA_ARCH__ >= 700
  v[1] *= 0.2;
  // CHECK: :[[@LINE-1]]:11: warning: {{.*}} to FP64 (on sm_75, sm_86) [
#endif
  atomicAdd(d, 1.0);
  // CHECK: :[[@LINE-1]]:3: warning: atomicAdd for 'double' {{.*}} (on sm_52) [
  ::atomicAdd(h, h[1]);
  // CHECK: :[[@LINE-1]]:3: warning: atomicAdd for '__half' {{.*}} (on sm_52, sm_61) [
#if __CUDA_ARCH__ >= 600
  atomicAdd(h, h[2]);
  // CHECK: :[[@LINE-1]]:3: warning: atomicAdd for '__half' {{.*}} (on sm_61) [
#endif
  atomicMax_block(v, v[1]);
  // CHECK: :[[@LINE-1]]:3: warning: atomicMax_block for 'float' does not exist
}

// Clang gives up on this instantiation at the missing overload.
// CHECK: :[[@LINE+1]]:33: warning: 'fetch' was not analysed in full
template <class T> __device__ T fetch(T *cell) {
  auto old = atomicAdd(cell, cell[1]);
  // CHECK: :[[@LINE-1]]:14: warning: atomicAdd for 'double' {{.*}} (on sm_52) [
  return old;
}
__global__ void twice(double *d) { d[2] = fetch(d) + fetch(d + 4); }

#ifndef __CUDA_ARCH__
int *onHost = 0;
// CHECK: :[[@LINE-1]]:15: warning: use nullptr (on the host) [
#endif
