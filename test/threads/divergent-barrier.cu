// RUN: %check_tidy %s cuda-divergent-barrier %t --arch sm_86 --nvcc-flag=-rdc=true
// RUN: %cuda_tidy -checks='-*,cuda-divergent-barrier' %s -- nvcc | FileCheck %s --check-prefix=CHECK-MESSAGES --implicit-check-not=warning:
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ void meet() { __syncthreads(); }
__device__ int globalIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int unseen();

__global__ void branches(const int *v, int n) {
  if (globalIndex() < n)
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached by all threads of the block alike
  // CHECK-MESSAGES: :[[@LINE-3]]:7: note: this condition differs between the threads of a block
  // CHECK-MESSAGES: :7:65: note: it depends on the thread's index, read here
  if (threadIdx.x / 32 == 1)
    meet();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: call with a barrier is not reached
  // CHECK-MESSAGES: :6:26: note: the barrier is here
  if (v[threadIdx.x] > 0 && n > 0)
    cg::this_thread_block().sync();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached
  switch (threadIdx.x & 3) {
  case 1:
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached
  }
  bool isFirst = false;
  if (cg::this_thread_block().thread_rank() == 0)
    isFirst = true;
  if (isFirst)
    cg::sync(cg::this_thread_block());
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached
}

__global__ void loops(const int *v, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached
  for (int i = 0; i < n; ++i) {
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached
    if (v[threadIdx.x] == i)
      break;
  }
  __syncthreads();
  for (int i = 0; i < 8; ++i) {
    if (threadIdx.x > i)
      continue;
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached
  }
}

__global__ void throughLibrary(const float *v) {
  if (fabsf(v[threadIdx.x]) > 1.f)
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached
  if (__shfl_sync(~0u, threadIdx.x / 32, 0) == 0)
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached
}

// An argument decides, and only one of the callers is wrong.
__device__ void meetIf(bool wanted) {
  if (wanted)
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached
}
__device__ void meetIfUniform(bool wanted) {
  if (wanted)
    __syncthreads();
}
__global__ void callers(int n) {
  meetIf(n > 0);
  meetIf(threadIdx.x < 16);
  meetIfUniform(blockIdx.x < n);
}

template <bool Split> __global__ void chosen() {
  if (!Split || threadIdx.x == 0)
    __syncthreads();
}
template __global__ void chosen<false>();

struct Sizes {
  int rows, columns;
};
__global__ void uniform(const int *v, Sizes sizes, int n) {
  __shared__ int flag, copies[32];
  int threadId = blockIdx.x;
  if (threadId < sizes.rows || v[blockIdx.x] || flag)
    __syncthreads();
  if (__syncthreads_count(threadIdx.x < n) > 3)
    __syncthreads();
  if (threadIdx.x < blockDim.x)
    __syncthreads();
  if (globalIndex() / blockDim.x < n)
    __syncthreads();
  for (int i = threadIdx.x; i < 512; i += blockDim.x)
    __syncthreads();
  for (int start = 0; start < n; start += blockDim.x) {
    if (start + threadIdx.x < n)
      flag = 1;
    __syncthreads();
  }
  int last = threadIdx.x;
  last = n;
  if (last > 0)
    __syncthreads();
  if (copies[threadIdx.x / 32] || __shfl_xor_sync(~0u, v[threadIdx.x], 1))
    __syncthreads();
}

// The bound is rounded up to whole blocks.
__global__ void padded(int n) {
  const int end = (n + blockDim.x - 1) / blockDim.x * blockDim.x;
  for (int i = globalIndex(); i < end; i += gridDim.x * blockDim.x)
    __syncthreads();
}

__global__ void unknown() {
  if (unseen() > threadIdx.x)
    __syncthreads();
}

// After an early return, what the remaining threads agree on stays uniform.
__global__ void returns(int n, int mode) {
  if (globalIndex() >= n)
    return;
  int rounds = 1;
  if (mode > 2)
    rounds = mode;
  for (int i = 0; i < rounds; ++i)
    __syncthreads();
}

// The launch shows that every thread passes, or that some do not.
__global__ void fits(int n) {
  if (threadIdx.x < 128 && threadIdx.y < n)
    __syncthreads();
}
__global__ void tooMany() {
  if (threadIdx.x < 128)
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached
}
void launch() {
  fits<<<1, 128>>>(1);
  tooMany<<<1, 256>>>();
}

// The bound is a multiple of the block, by the kernel's or the host's doing.
__global__ void roundedToGrid(unsigned n) {
  const unsigned all = blockDim.x * gridDim.x;
  const unsigned end = ((n - 1) / all + 1) * blockDim.x * gridDim.x;
  for (unsigned i = globalIndex(); i < end; i += all)
    __syncthreads();
}
__global__ void givenMultiples(int n) {
  for (int i = threadIdx.x; i < n; i += 256)
    __syncthreads();
}
__global__ void givenOthers(int n) {
  for (int i = threadIdx.x; i < n; i += 256)
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached
}
__global__ void givenUneven(int n) {
  for (int i = threadIdx.x; i < n; i += 256)
    __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached
}
static void passOn(int n) { givenMultiples<<<1, 256>>>(n); }
static void passOnOthers(int n) { givenOthers<<<1, 256>>>(n); }
void multiples(int k) {
  roundedToGrid<<<k, 256>>>(k);
  givenMultiples<<<1, 256>>>(1 << 20);
  givenMultiples<<<1, 256>>>((k << 8) + 512);
  givenUneven<<<1, 256>>>(5000);
  passOnOthers(k * 128);
  k *= 1024;
  passOn(k);
  [](auto run, int n) { run(n); }(passOn, k);
  passOnOthers(k);
}

__global__ void whole_grid(int *v) {
  const cg::grid_group grid = cg::this_grid();
  grid.sync();
  if (threadIdx.x % 2 == 0) {
    v[threadIdx.x] = 1;
    grid.sync();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: barrier is not reached by all threads
  }
  v[threadIdx.x] += 1;
}
