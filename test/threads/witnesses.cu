// A witness is a launch that the code allows, and a finding says what it assumes.
// RUN: %tidy -checks='-*,cuda-shared-memory-race,cuda-divergent-barrier' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ warning}}'

// The loop fills four rows at a time, so the block is four high.
__global__ void ring(const float *in, float *out) {
  __shared__ float rows[16][32];
  const int x = threadIdx.x, y = threadIdx.y;
  for (int row = 0; row < 8; row += 4)
    rows[row + y][x] = in[row];
  __syncthreads();
  for (int row = 8; row < 40; row += 4) {
    rows[(row + y) % 16][x] = in[row];
    out[row] = rows[(row + y - 4) % 16][x];
    __syncthreads();
  }
}

// The array allows a block of 24 and no usual one.
__global__ void small(int *v) {
  __shared__ int s[24];
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = s[23 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:20: warning: read of shared 's' races
  // CHECK: note: assuming a block of 24 threads
}

// No block that the array allows parts at the first test.
__global__ void extent(int *v) {
  __shared__ int s[128];
  s[threadIdx.x] = *v;
  if (threadIdx.x < 128)
    __syncthreads();
  for (int gap = 64; gap > 32; gap /= 2)
    if (threadIdx.x < gap)
      __syncthreads();
  // CHECK: :[[@LINE-1]]:7: warning: barrier is not reached
  // CHECK: note: assuming a block of 128 threads
}

// A count that is not known stays within its slice.
__global__ void slices(float *v, int count) {
  __shared__ float pool[120];
  float *first = pool, *second = pool + 60;
  for (int i = threadIdx.x; i < count + blockIdx.x; i += blockDim.x) {
    first[i] = v[i];
    second[i] = first[i];
  }
}

template <int> __global__ void arms(int *v, bool raw, int mode, int n) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  if (raw) {
    v[t] = 0;
  } else {
    s[t] = 1;
    v[t] = s[63 - t];
    // CHECK: :[[@LINE-1]]:12: warning: read of shared 's' races
    // CHECK: note: assuming that 'raw' is false
  }
  __syncthreads();
  if (mode == 3) {
    s[t] = 2;
    v[t] = s[63 - t];
    // CHECK: :[[@LINE-1]]:12: warning: read of shared 's' races
    // CHECK: note: assuming that 'mode' is 3
  }
  __syncthreads();
  // No launch gives so small a value.
  if (n < 32) {
    s[t] = 3;
    v[t] = s[63 - t];
  }
}

void launch(float *f, int *v, bool raw, int mode, unsigned char n) {
  slices<<<1, 64>>>(f, mode);
  arms<0><<<1, 64>>>(v, raw, mode, n + 32);
}

// Pointers into one array hide no race where the block alone bounds the index.
__global__ void halo(float *v, int n) {
  __shared__ float s[68];
  float *middle = s + 2;
  const int t = threadIdx.x, i = blockIdx.x * 64 + t;
  if (i < n) {
    middle[t] = v[i];
    v[i] = s[t] + s[t + 4];
    // CHECK: :[[@LINE-1]]:12: warning: read of shared 's' races
  }
}

// An arm is tried only with the blocks that can take it.
template <int> __global__ void oneWarp(int *v, int warps) {
  __shared__ int s[1024];
  s[threadIdx.x] = 1;
  if (warps == 1) {
    __syncwarp();
    *v = s[31 - threadIdx.x % 32];
  }
  __syncthreads();
  v[1] = s[threadIdx.x / 32];
}

__global__ void smokeTested(int *v) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  *v = s[63 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:8: warning: read of shared 's' races
}

void launchMore(float *f, int *v, int n) {
  halo<<<n, 64>>>(f, n);
  oneWarp<0><<<1, 32>>>(v, 1);
  oneWarp<0><<<1, 256>>>(v, 8);
  oneWarp<1><<<1, n * 32>>>(v, n);
  smokeTested<<<1, 1>>>(v);
  smokeTested<<<1, n>>>(v);
}

// Only two chosen values together lead to the race.
__global__ void both(int *v, int a, int b) {
  __shared__ int s[64];
  s[threadIdx.x] = v[threadIdx.x];
  if (a == 1 && b == 2)
    v[threadIdx.x] = s[threadIdx.x ^ 1];
  // CHECK: :[[@LINE-1]]:22: warning: read of shared 's' races
  // CHECK: note: assuming that 'a' is 1
  // CHECK: note: assuming that 'b' is 2
}

// The same value of 'a' leads through the barrier.
__global__ void guarded(int *v, int a, int b) {
  __shared__ int s[64];
  s[threadIdx.x] = v[threadIdx.x];
  if (a == 1)
    __syncthreads();
  if (a == 1 && b == 2)
    v[threadIdx.x] = s[threadIdx.x ^ 1];
}
