// A fix holds in the branches that this build does not take, and turns no
// target to code that it has never run.
// RUN: not %tidy -checks=-*,cuda-* -config="{CheckOptions: {CudaArchitectures: '75,86'}}" %s -- %cuda12_flags --cuda-host-only > %t.out
// RUN: FileCheck %s --input-file=%t.out
// REQUIRES: cuda12
#include <cstdio>

#ifdef SMALL
typedef int count_t;
#else
typedef long count_t;
#endif

struct Totals {
#ifdef SMALL
  int bytes;
#else
  size_t bytes;
#endif
};

__global__ void types(count_t n, Totals *t) {
  printf("%d\n", n);
  // CHECK: :[[@LINE-1]]:{{.*}} no automatic fix: another build may have other types here, through 'count_t'
  atomicAdd(&t->bytes, 1);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: atomicAdd
  // CHECK-NOT: reinterpret_cast<
  // CHECK: portableAtomicAdd
}

__global__ void early(int *p) {
#ifdef GUARDED
  if (threadIdx.x > 3)
    return;
#endif
  *p = __shfl(*p, 0);
  // CHECK: :[[@LINE-1]]:{{.*}} no automatic fix: only part of the warp may take part
}

__device__ void scale(int *p) {
#if __CUDA_ARCH__ >= 80
  // CHECK: :[[@LINE-1]]:{{.*}} note: write 800 if that is meant; sm_75 would then run other code than today
  *p = 1;
#endif
}
