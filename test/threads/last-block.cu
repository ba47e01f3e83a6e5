// A block counts itself as done, and the last one uses the results of all.
// RUN: %tidy -checks='-*,cuda-global-memory-race' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <cuda/atomic>

__device__ unsigned done;

template <class Fence> __device__ void finish(volatile int *parts, int *total, Fence fence) {
  parts[blockIdx.x] = blockIdx.x;
  fence();
  if (atomicInc(&done, gridDim.x) == gridDim.x - 1)
    for (unsigned b = 0; b < gridDim.x; ++b)
      *total += parts[b];
}

__global__ void fenced(volatile int *parts, int *total) { finish(parts, total, [] { __threadfence(); }); }
__global__ void in_ptx(volatile int *parts, int *total) { finish(parts, total, [] { asm volatile("membar.gl;"); }); }
__global__ void by_library(volatile int *parts, int *total) {
  finish(parts, total, [] { cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_device); });
}
__device__ void elsewhere();
__global__ void unseen(volatile int *parts, int *total) { finish(parts, total, [] { elsewhere(); }); }

__global__ void unfenced(volatile int *parts, int *total) {
  parts[blockIdx.x] = 1;
  __threadfence_block();
  if (atomicInc(&done, gridDim.x) == gridDim.x - 1)
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this counts the block as done, but no '__threadfence' has made its results visible to the last block
  // CHECK: :[[@LINE-4]]:{{[0-9]+}}: note: this write may arrive later than the count
    *total = parts[0];
}

__global__ void too_early(const float *v, float *sum, float *mean) {
  __shared__ bool last;
  __threadfence();
  atomicAdd(sum, v[blockIdx.x * blockDim.x + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0)
    last = atomicAdd(&done, 1) == gridDim.x - 1;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this counts the block as done, but no '__threadfence'
  __syncthreads();
  if (last && threadIdx.x == 0)
    *mean = *sum / gridDim.x;
}

// The last block reads only what it wrote itself.
__global__ void own(int *parts, int *total) {
  parts[blockIdx.x] = 1;
  if (atomicInc(&done, gridDim.x) == gridDim.x - 1)
    *total = parts[blockIdx.x];
}

// It only resets the counter.
__global__ void resets(int *parts) {
  parts[blockIdx.x] = 1;
  if (atomicAdd(&done, 1) == gridDim.x - 1)
    done = 0;
}

// The last block reads another part than the one that has no fence.
__global__ void workspace(int *parts, int *total) {
  parts[blockIdx.x] = 1;
  __threadfence();
  parts[gridDim.x + blockIdx.x] = 0;
  if (atomicInc(&done, gridDim.x) == gridDim.x - 1)
    *total = parts[0];
}

// One block needs no fence.
__global__ void alone(int *parts, int *total) {
  if (gridDim.x > 1) {
    parts[blockIdx.x] = 1;
    __threadfence();
  } else {
    parts[blockIdx.x] = 2;
  }
  if (atomicInc(&done, gridDim.x) == gridDim.x - 1)
    *total = parts[0];
}

// The ticket reaches the block through a shared variable.
struct Splits { volatile float *tiles; int *arrived; };
__global__ void splitSum(Splits s, float *out) {
  __shared__ int order;
  s.tiles[blockIdx.x * 64 + threadIdx.x] = out[threadIdx.x + 64];
  __threadfence();
  if (threadIdx.x == 0)
    order = atomicAdd(s.arrived, 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}barrier
  __syncthreads();
  if (order + 1 == gridDim.x)
    out[threadIdx.x] = s.tiles[threadIdx.x] + s.tiles[64 + threadIdx.x];
}
void sumSplits(Splits s, float *out) { splitSum<<<2, 64>>>(s, out); }

// Each thread uses only its own element.
__global__ void ownElements(float *v, int *count) {
  __shared__ int ticket;
  const int i = blockIdx.x * 64 + threadIdx.x;
  v[i] *= 2;
  if (threadIdx.x == 0)
    ticket = atomicAdd(count, 1);
  __syncthreads();
  v[i] += ticket;
  if (ticket == gridDim.x - 1 && threadIdx.x == 0)
    *count = 0;
}
