// RUN: %check_tidy %s cuda-warp-sync %t --arch sm_75,sm_86
// RUN: %cuda_tidy -checks='-*,cuda-warp-sync' --arch=sm_61 %s -- nvcc | not grep volatile.does

constexpr unsigned Full = 0xffffffffu;

__global__ void omits(int *v) {
  v[0] = __ballot_sync(0xfffffff, v[threadIdx.x]);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: the mask of __ballot_sync omits lanes that call it
  // CHECK-MESSAGES: note: lane 28 is the first of them
  if (threadIdx.x < 16)
    __syncwarp(0xff);
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the mask of __syncwarp omits lanes
}

__global__ void firstWarp(int *v) {
  if (threadIdx.x < 32)
    v[0] = __all_sync(0xffff, v[threadIdx.x]);
  // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: the mask of __all_sync omits lanes
}

__device__ int sum(int x) {
  for (int gap = 4; gap > 0; gap /= 2)
    x += __shfl_down_sync(Full, x, gap);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: the mask of __shfl_down_sync names lanes that do not arrive
  return x;
}
__global__ void tooMany(int *v) {
  if (threadIdx.x % 32 < 8)
    v[0] = sum(v[threadIdx.x]);
  __syncthreads();
  if (v[threadIdx.x] > 0)
    v[1] = __any_sync(Full, v[0]);
  // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: the mask of __any_sync names lanes
  __syncthreads();
}

__global__ void arguments(int *v, float *f) {
  const int x = v[threadIdx.x];
  for (int gap = 16; gap > 0; gap /= 2)
    v[gap] = __shfl_xor_sync(x, gap, 32);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: the first argument of __shfl_xor_sync is its mask
  v[1] = __shfl_sync(Full, x, 0, 24);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: the width of __shfl_sync must be
  v[2] = __shfl_up_sync(Full, x, 1, 64);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: the width of __shfl_up_sync must be
}

__device__ void tail(volatile float *s, unsigned t) {
  s[t] += s[t + 32];
  s[t] += s[t + 16];
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: volatile does not keep the lanes of a warp in step; this needs __syncwarp (on sm_75, sm_86)
  s[t] += s[t + 8];
}
__global__ void lockstep(float *v) {
  __shared__ float s[64];
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32)
    tail(s, threadIdx.x);
}

__global__ void sound(int *v, int n, unsigned given) {
  int x = v[threadIdx.x];
  const unsigned lane = threadIdx.x & 31;
  if (threadIdx.x >> 5 == 0)
    x += __shfl_xor_sync(Full, x, 1);
  if (threadIdx.x / 32 < n)
    x += __shfl_xor_sync(Full, x, 1, 8);
  const unsigned voted = __ballot_sync(Full, x > 0);
  if (x > 0)
    x += __shfl_down_sync(voted, x, 1) + __any_sync(__activemask(), x);
  x += __shfl_xor_sync(0xffu << (lane & 24), x, 1, 8);
  x += __shfl_sync(given, n, 0);
  // Both branches make the same call.
  if (lane < 16)
    x += __shfl_sync(Full, x, 16);
  else
    x -= __shfl_sync(Full, x, 0);
  __syncthreads();
  // Lanes that exit are not waited for.
  if (lane < 8)
    v[0] = __shfl_sync(Full, x, 0);
}

__global__ void wholeWarps(int *v, int n) {
  if (threadIdx.x < ((n + 31) & ~31))
    v[0] = __shfl_down_sync(Full, v[threadIdx.x], 1);
  __syncthreads();
  if (threadIdx.y == 0)
    v[threadIdx.z] = __shfl_down_sync(Full, v[threadIdx.x], 1);
  __syncthreads();
}

// The block may have 16 threads.
__global__ void small(int *v) { v[0] = __shfl_sync(0xffff, v[threadIdx.x], 0); }

template <int First> __global__ void sumsItems(const float *v, float *sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float x = v[i];
  for (int step = First; step > 0; step /= 2)
    x += __shfl_down_sync(Full, x, step);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: this reduces over all 32 lanes, but those past the last item do not take part
  if (threadIdx.x % 32 == 0)
    atomicAdd(sum, x);
}
__global__ void sumsRows(const float *v, float *sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float x = v[i];
  for (int step = 16; step > 0; step /= 2)
    x += __shfl_down_sync(Full, x, step);
  if (threadIdx.x % 32 == 0)
    sum[i / 32] = x;
}
__global__ void sumsQuads(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float x = v[i];
  for (int step = 2; step > 0; step /= 2)
    x += __shfl_xor_sync(Full, x, step);
  v[i] = x;
}
__global__ void sumsWarps(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float x = v[i];
  x += __shfl_down_sync(Full, x, 16);
  v[i] = x;
}
static void ofWholeWarps(float *v, int n) { sumsWarps<<<(n + 255) / 256, 256>>>(v, n); }
void ifWholeWarps(float *v, int n) {
  if (n % 32 == 0)
    ofWholeWarps(v, n);
}
void sums(float *v, float *sum, int n) {
  sumsItems<16><<<(n + 255) / 256, 256>>>(v, sum, n);
  sumsRows<<<(32 * n + 255) / 256, 256>>>(v, sum, 32 * n);
  sumsQuads<<<(n + 255) / 256, 256>>>(v, n);
}

// The outer loop's first block has no branch.
__global__ void testsLast(float *v, int n) {
  do {
    __syncwarp();
    for (int i = 0; i < n; ++i)
      v[i] = 0;
  } while (--n > 0);
}
__global__ void dropsShuffles(int *v) {
  int status = v[threadIdx.x];
  __shfl_sync(0xffffffffu, status, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the result of __shfl_sync is dropped
  __shfl_sync(0xffffffffu, 0, 0);
  (void)__shfl_sync(0xffffffffu, status, 0);
  v[threadIdx.x] = status;
}
__global__ void sendsOnly(int *v) {
  const int own = v[threadIdx.x];
  if (threadIdx.x < 16)
    v[threadIdx.x] = __shfl_sync(0xffffffffu, own, 31);
  else
    __shfl_sync(0xffffffffu, own, 31);
}
