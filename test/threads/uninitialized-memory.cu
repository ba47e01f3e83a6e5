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

__global__ void timed() {
  __shared__ int s;
  atomicAdd(&s, 1);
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

// The upper lanes add what is unset, and nothing uses their sums.
__global__ void tail(int *v) {
  __shared__ int s[64];
  s[threadIdx.x] = v[threadIdx.x];
  __syncwarp();
  s[threadIdx.x] += s[threadIdx.x + 16];
  if (threadIdx.x == 0)
    *v = s[0];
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

// The last block is not full. A scan never looks at the slots behind it.
template <int Toward> __global__ void partial(int *v, int n) {
  __shared__ int s[256];
  const int t = threadIdx.x, i = blockIdx.x * 256 + t;
  if (i < n)
    s[t] = v[i];
  __syncthreads();
  if ((Toward > 0) == (t < 128))
    s[t] += s[t + Toward * 128];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read of an element of 's' that no thread sets
    // CHECK: note: assuming that the last block is not full
    // CHECK: note: in the instantiation 'partial<1>'
}

// A test drops the value, and a loop with no statement of its own is no asm.
__global__ void dropped(int *v) {
  __shared__ int s[64];
  if (threadIdx.x < 48)
    s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  const int x = s[threadIdx.x];
again:
  if (threadIdx.x < 48)
    v[threadIdx.x] = x;
  if (v[64] > 0)
    goto again;
}

__global__ void count(int *n) { atomicAdd(n, 1); }
__global__ void profile(int *n, bool counts) {
  if (counts)
    atomicAdd(n, 1);
}

void run(const unsigned char *bytes, int *v, int rows) {
  partial<1><<<(rows + 255) / 256, 256>>>(v, rows);
  partial<-1><<<(rows + 255) / 256, 256>>>(v, rows);
  dropped<<<1, 64>>>(v);
  int *unused;
  cudaMalloc(&unused, 4);
  profile<<<1, 32>>>(unused, false);
  bins<<<1, 256>>>(bytes, v);
  half_set<<<1, 64>>>(v);
  two_warps<<<1, 64>>>(v);
  tail<<<1, 32>>>(v);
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

__global__ void halfCleared(const unsigned char *v, int *out) {
  __shared__ int s[256];
  s[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&s[v[threadIdx.x]], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)
    atomicAdd(out + bin, s[bin]);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read of an element of 's' that no thread sets
}

#define SUMS_OF_WARPS(Load, First)                      \
  __shared__ float sums[32];                            \
  const int lane = threadIdx.x % 32;                    \
  if (lane == 0)                                        \
    sums[threadIdx.x / 32] = v[threadIdx.x];            \
  __syncthreads();                                      \
  float x = Load;                                       \
  for (int step = First; step > 0; step /= 2)           \
    x += __shfl_down_sync(0xffffffff, x, step);         \
  if (threadIdx.x == 0)                                 \
    *out = x
__global__ void allSlots(const float *v, float *out) { SUMS_OF_WARPS(sums[lane], 16); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read of an element of 'sums' that no thread sets
__global__ void setSlots(const float *v, float *out) { SUMS_OF_WARPS(lane < 8 ? sums[lane] : 0, 16); }
__global__ void lowSlots(const float *v, float *out) { SUMS_OF_WARPS(sums[lane], 4); }
void ofEightWarps(const unsigned char *bytes, int *bins, float *v) {
  halfCleared<<<1, 128>>>(bytes, bins);
  allSlots<<<1, 256>>>(v, v);
  setSlots<<<1, 256>>>(v, v);
  lowSlots<<<1, 256>>>(v, v);
}

// The first round takes nothing from the array.
__global__ void rounds(float *v, int n) {
  __shared__ float s[64];
  for (int round = 0; round < n; ++round)
    s[threadIdx.x] = (round == 0 ? v[threadIdx.x] : s[threadIdx.x]) * 2 + 1;
  v[threadIdx.x] = s[threadIdx.x];
}
void inRounds(float *v, int n) { rounds<<<1, 64>>>(v, n); }

__global__ void tile(const float *a, float *c, int depth) {
  float sums[4];
  for (int k = 0; k < depth; ++k)
    for (int m = 0; m < 4; ++m)
      sums[m] = fmaf(a[k], a[m], sums[m]);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this adds to an element of 'sums'
  c[threadIdx.x] = sums[threadIdx.x % 4];
}

__global__ void multiply(const float *x, const float *y, float *out) {
  out[threadIdx.x] = x[threadIdx.x] * y[threadIdx.x];
}
void uploadsOne(const float *host, float *out) {
  float *x, *y;
  cudaMalloc(&x, 128);
  cudaMalloc(&y, 128);
  cudaMemcpy(x, host, 128, cudaMemcpyHostToDevice);
  multiply<<<1, 32>>>(x, y, out);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the kernel reads 'y', which nothing has set
}
void onlyTimes(float *out) {
  float *x, *y;
  cudaMalloc(&x, 128);
  cudaMalloc(&y, 128);
  multiply<<<1, 32>>>(x, y, out);
}

void warmsUp(const float *host, float *out) {
  float *x, *y;
  cudaMalloc(&x, 128);
  cudaMalloc(&y, 128);
  cudaMemcpy(x, host, 128, cudaMemcpyHostToDevice);
  multiply<<<1, 32>>>(x, y, out);
  cudaMemcpy(y, host, 128, cudaMemcpyHostToDevice);
}
__global__ void project(float *x, const float *earlier, int rounds) {
  for (int j = 0; j < rounds; ++j)
    x[threadIdx.x] -= earlier[j];
}
void firstRound(const float *host) {
  float *x, *earlier;
  cudaMalloc(&x, 128);
  cudaMalloc(&earlier, 128);
  cudaMemcpy(x, host, 128, cudaMemcpyHostToDevice);
  project<<<1, 32>>>(x, earlier, 0);
}
__global__ void firstOfThreeCleared(const float *v, float *out, int n) {
  __shared__ float sums[3 * 128];
  sums[threadIdx.x] = 0;
  if (threadIdx.x < n)
    for (int k = 0; k < 3; ++k)
      sums[threadIdx.x + 128 * k] += v[threadIdx.x + n * k];
      // CHECK: :[[@LINE-1]]:{{.*}} warning: this adds to an element of 'sums' that nothing has set
  __syncthreads();
  for (int gap = 64; gap > 0; gap /= 2) {
    if (threadIdx.x < gap)
      for (int k = 0; k < 3; ++k)
        sums[threadIdx.x + 128 * k] += sums[threadIdx.x + gap + 128 * k];
    __syncthreads();
  }
  if (threadIdx.x < 3)
    out[threadIdx.x] = sums[128 * threadIdx.x];
}
void sumThree(const float *v, float *out, int n) { firstOfThreeCleared<<<1, 128>>>(v, out, n); }
