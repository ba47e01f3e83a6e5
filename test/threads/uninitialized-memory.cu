// Shared memory, local arrays and fresh allocations.
// RUN: %tidy -checks='-*,cuda-uninitialized-memory' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
// RUN: %tidy -checks='-*,cuda-uninitialized-memory' -config='{CheckOptions: {Strict: true}}' %s -- %cuda_flags \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__global__ void bins(const unsigned char *v, int *out) {
  __shared__ int s[256];
  atomicAdd(&s[v[threadIdx.x]], 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this adds to an element of 's' that nothing has set
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}

__global__ void half_set(int *v) {
  __shared__ int s[128];
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = s[threadIdx.x] + s[threadIdx.x + 64];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read of an element of 's' that no thread sets
  // CHECK: note: thread 0 of 64 uses element 64
}

// The shuffles leave the unset lanes out.
__global__ void two_warps(int *v) {
  __shared__ int s[32];
  if (threadIdx.x % 32 == 0)
    s[threadIdx.x / 32] = v[threadIdx.x];
  __syncthreads();
  int x = s[threadIdx.x % 32];
  x += __shfl_down_sync(~0u, x, 1);
  if (threadIdx.x == 0)
    *v = x;
}

// What a later iteration stores comes from the element, but the first sets it.
__global__ void relax(int *v) {
  __shared__ int row[64];
  int x = v[threadIdx.x];
  for (int k = 0; k < 4; ++k) {
    row[threadIdx.x] = x;
    x = min(x, row[threadIdx.x] + k);
  }
  v[threadIdx.x] = x;
}

__global__ void sums(int *v) {
  int unset[4], set[4] = {};
  for (int k = 0; k < 4; ++k) {
    unset[k] += v[k];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this adds to an element of 'unset' that nothing has set
    set[k] += v[k];
  }
  *v = unset[threadIdx.x % 4] + set[threadIdx.x % 4];
}

__global__ void skipped(int *v, int rows) {
  int summed[4], dropped[4], twice[4];
  for (int k = 0; k < 4; ++k) {
    if (k >= rows)
      break;
    summed[k] = dropped[k] = v[k];
  }
  int sum = 0;
  for (int k = 0; k < 4; ++k) {
    sum += summed[k];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this reads every slot of 'summed', but the loop that fills it may skip some
    // CHECK: note: this test skips them
    twice[k] = 2 * dropped[k];
    // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: this reads every slot of 'dropped'
  }
  for (int k = 0; k < 4; ++k)
    if (k < rows)
      v[k] = twice[k] + sum;
}

__global__ void count(int *n) { atomicAdd(n, 1); }

void run(const unsigned char *bytes, int *v, int rows) {
  bins<<<1, 256>>>(bytes, v);
  half_set<<<1, 64>>>(v);
  two_warps<<<1, 64>>>(v);
  relax<<<1, 64>>>(v);
  sums<<<1, 64>>>(v);
  skipped<<<1, 1>>>(v, rows);

  int *fresh, *cleared, *warmed;
  cudaMalloc(&fresh, 4);
  cudaMalloc(&cleared, 4);
  cudaMalloc(&warmed, 4);
  count<<<1, 32>>>(fresh);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the kernel adds to 'fresh', which nothing has set since it was allocated
  cudaMemset(cleared, 0, 4);
  count<<<1, 32>>>(cleared);
  count<<<1, 32>>>(warmed);
  cudaMemset(warmed, 0, 4);
}
