// Plain accesses beside atomics.
// RUN: %tidy -checks='-*,cuda-shared-memory-race,cuda-global-memory-race' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__global__ void histogram(const unsigned char *v, int *out) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[v[threadIdx.x]], 1);
  atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read of shared 'bins' races
}

__global__ void sum(const float *v, float *out) {
  __shared__ float total;
  if (threadIdx.x == 0)
    total = 0;
  __syncthreads();
  atomicAdd(&total, v[threadIdx.x]);
  if (threadIdx.x == 0)
    out[blockIdx.x] = total;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read of shared 'total' races
}

__global__ void peeks(const int *v, int *out) {
  __shared__ int best;
  best = 0;
  __syncthreads();
  atomicMax(&best, v[threadIdx.x]);
  if (best < v[threadIdx.x + 256])
    atomicMax(&best, v[threadIdx.x + 256]);
  __syncthreads();
  out[threadIdx.x] = best;
}

__global__ void afterTicket(int *count, int *slots, float *total, const float *v) {
  slots[atomicAdd(count, 1)] = threadIdx.x;
  *total += v[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'total'
}

__global__ void locked(int *lock, float *total, const float *v) {
  while (atomicCAS(lock, 0, 1) != 0)
    ;
  *total += v[threadIdx.x];
  atomicExch(lock, 0);
}
