// The list of a kernel's accesses, over shared, global and local memory.
// RUN: %llvm_bin/clang-tidy -load=%thread_facts -checks='-*,test-thread-facts' %s -- %cuda_flags \
// RUN:   | grep 'test-thread-facts]' | FileCheck %s --implicit-check-not=warning:

__device__ void accesses();

__global__ void kernel(double *out, int n) {
  accesses();
  __shared__ float pool[128];
  float *upper = pool + 64, own[8];
  const int t = threadIdx.x;
  upper[t] = 1; // CHECK: :[[@LINE]]:3: warning: shared write 4 at pool + 256 + (threadIdx.x * 4) if 1, phase 0;
  __syncthreads();
  own[n] = 2; // CHECK: :[[@LINE]]:3: warning: local write 4 at local + 0 + (n * 4) if 1, phase 1;
  if (t < n)
    atomicAdd(pool, 1.f); // CHECK: :[[@LINE]]:5: warning: shared atomic 4 at pool + 0 if (threadIdx.x < n), phase 1;
  for (int i = 0; i < n; ++i)
    out[i] = 3; // CHECK: :[[@LINE]]:5: warning: global write 8 at out + 0 + (phi(0) * 8) if {{.*}}, phase 1, in a loop;
}
