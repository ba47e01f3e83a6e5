// Constant sizes that fill no whole warp, block or grid.
// RUN: %tidy -checks='-*,cuda-warp-sync,cuda-uninitialized-memory,cuda-grid-rounding' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <algorithm>

template <int Tag> __device__ float warp_sum(float x) {
  for (int gap = 16; gap > 0; gap /= 2)
    x += __shfl_xor_sync(0xffffffff, x, gap);
  return x;
}
__global__ void whole(float *v) { v[threadIdx.x] = warp_sum<0>(v[threadIdx.x]); }
__global__ void first_warp(float *v) {
  if (threadIdx.x < 32)
    v[threadIdx.x] = warp_sum<1>(v[threadIdx.x]);
}
__global__ void ragged(float *v) {
  float x = v[threadIdx.x];
  x += __shfl_down_sync(0xffffffff, x, 16);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this reduces over all 32 lanes, but the block's last warp has only 16, so the result is undefined
  // CHECK: note: the block has 80 threads
  v[threadIdx.x] = x;
}

template <bool Pads> __global__ void sums(const float *v, float *out, int n) {
  __shared__ float s[256];
  const unsigned t = threadIdx.x, i = blockIdx.x * 256 + t;
  if (i < n)
    s[t] = v[i];
  else if (Pads)
    s[t] = 0;
  __syncthreads();
  for (unsigned half = 128; half > 0; half /= 2) {
    if (t < half)
      s[t] += s[t + half];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read of an element of 's' that no thread sets
    __syncthreads();
  }
  if (t == 0)
    out[blockIdx.x] = s[0];
}

void warps(float *v, float *out) {
  whole<<<1, dim3(16, 6)>>>(v);
  first_warp<<<1, 80>>>(v);
  ragged<<<1, 80>>>(v);
  sums<true><<<40, 256>>>(v, out, 10000);
  sums<false><<<40, 256>>>(v, out, 10000);
}

struct Size {
  int width, height;
};
__global__ void clear(float *image, Size size) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < size.width && y < size.height)
    image[y * size.width + x] = 0;
}
void short_side(float *image) {
  const Size size{800, 600};
  clear<<<dim3(size.width / 32, size.height / 16), dim3(32, 16)>>>(image, size);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is too small, so 8 of 600 items get no thread
}
void long_enough(float *image) { clear<<<dim3(25, 38), dim3(32, 16)>>>(image, Size{800, 600}); }

__global__ void mark(int *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = 1;
}
static int down(int n) { return std::max(1, n / 256); }
static int up(int n) { return std::max(1, (n + 255) / 256); }
void by_helper(int *v, int n) { mark<<<down(n), 256>>>(v, n); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
void at_least_one(int *v, int n) { mark<<<std::max(n / 256, 1), 256>>>(v, n); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
void rounded_up(int *v, int n) { mark<<<up(n), 256>>>(v, n); }

static int exact(int n) {
  const int blocks = n / 256;
  if (blocks * 256 != n)
    throw n;
  return blocks;
}
void refuses_a_rest(int *v, int n) { mark<<<exact(n), 256>>>(v, n); }

__global__ void mark_rest(int *v, int n) {
  if (threadIdx.x < n % 256)
    v[n - 1 - threadIdx.x] = 1;
}
void two_kernels(int *v, int n) {
  mark<<<n / 256, 256>>>(v, n);
  mark_rest<<<1, 256>>>(v, n);
}

__global__ void two_rows(float *image, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n)
    image[y * n + x] = image[(y + n / 2) * n + x] = 0;
}
void half_as_high(float *image) { two_rows<<<dim3(32, 16), dim3(16, 16)>>>(image, 512); }

// In the widest block, the count that is tried needs just one.
template <bool Returns> __global__ void least(const float *v, float *results, int n) {
  __shared__ float slots[1024];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (Returns && i >= n) return;
  float own = i < n ? v[i] : 1e30f;
  for (int gap = 512; gap > 0; gap /= 2) {
    if (threadIdx.x < 2 * gap) slots[threadIdx.x] = own;
    __syncthreads();
    if (threadIdx.x < gap) own = min(own, slots[threadIdx.x + gap]);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read of an element of 'slots' that no thread sets
    // CHECK: note: {{.*}}least<true>
    __syncthreads();
  }
  if (threadIdx.x == 0) results[blockIdx.x] = own;
}
void widest(const float *v, float *results, int n) {
  least<false><<<(n + 1023) / 1024, 1024>>>(v, results, n);
  least<true><<<(n + 1023) / 1024, 1024>>>(v, results, n);
}
