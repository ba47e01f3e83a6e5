// What an atomic returns, stored in one place by each thread.
// RUN: %tidy -checks='-*,cuda-global-memory-race' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__global__ void keep(const float *scores, int *count, int *total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && scores[i] > 0.5f) {
    const int slot = atomicAdd(count, 1);
    *total = slot + 1;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads store what an atomic gave them in one element of 'total'
  }
}

__global__ void last(int *count, int *total, int n) {
  const int slot = atomicAdd(count, 1);
  if (slot == n - 1)
    *total = slot + 1;
}

__global__ void leader(int *count, int *starts) {
  if (threadIdx.x == 0)
    *starts = atomicAdd(count, 1);
}

__global__ void own(int *count, int *slots) { slots[threadIdx.x] = atomicAdd(count, 1); }

__global__ void first(int *count, int *start) {
  if (blockIdx.x * blockDim.x + threadIdx.x < 1)
    *start = atomicAdd(count, 1);
}

__global__ void alone(int *count, int *start) { *start = atomicAdd(count, 1); }
void run(int *count, int *start) { alone<<<1, 1>>>(count, start); }
