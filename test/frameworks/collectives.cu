// CUB's collectives: who takes part, and when their storage is free again.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-shared-memory-race,cuda-divergent-barrier,cuda-warp-sync,cuda-uninitialized-memory' --arch=sm_86 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>

using Reduce = cub::BlockReduce<float, 128>;
using Scan = cub::BlockScan<float, 128>;
using Direct = cub::BlockLoad<float, 128, 2>;
using Transposed = cub::BlockLoad<float, 128, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
using WarpSum = cub::WarpReduce<float>;

__global__ void twice(const float *v, float *out) {
  __shared__ Reduce::TempStorage work;
  const float sum = Reduce(work).Sum(v[threadIdx.x]);
  const float squares = Reduce(work).Sum(v[threadIdx.x] * v[threadIdx.x]);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'BlockReduce::Sum' reuses the shared 'work', with no barrier since its last use
  if (threadIdx.x == 0) *out = sum + squares;
}
__global__ void looped(float *v, int rounds) {
  __shared__ Scan::TempStorage work;
  Scan scan(work);
  for (int i = 0; i < rounds; ++i) {
    float x = v[i * 128 + threadIdx.x];
    scan.InclusiveSum(x, x);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'BlockScan::InclusiveSum' reuses the shared 'work'
    v[i * 128 + threadIdx.x] = x;
  }
}
__global__ void inUnion(float *v) {
  __shared__ union { Transposed::TempStorage load; Scan::TempStorage scan; float own[128]; } work;
  float items[2];
  Transposed(work.load).Load(v, items);
  Scan(work.scan).InclusiveSum(items, items);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'BlockScan::InclusiveSum' reuses the shared 'work'
  work.own[threadIdx.x] = items[0];
// CHECK: :[[@LINE-1]]:{{.*}} warning: this write reuses the shared 'work'
}
__global__ void noBarrierInside(float *v) {
  __shared__ Direct::TempStorage work;
  __shared__ float s[128];
  float items[2];
  s[threadIdx.x] = v[threadIdx.x];
  Direct(work).Load(v, items);
  v[threadIdx.x] = s[127 - threadIdx.x] + items[0];
// CHECK: :[[@LINE-1]]:{{.*}} warning: read of shared 's' races with another thread
}
__global__ void some(const float *v, float *out, int n) {
  __shared__ Reduce::TempStorage work;
  float sum = 0;
  if (threadIdx.x < n) sum = Reduce(work).Sum(v[threadIdx.x]);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'BlockReduce::Sum' is not reached by all threads of the block alike
  if (threadIdx.x == 0) *out = sum;
}
__global__ void returned(const float *v, float *out, int n) {
  __shared__ Reduce::TempStorage work;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float sum = Reduce(work).Sum(v[i]);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'BlockReduce::Sum' comes after some threads of the block have returned
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
__global__ void wider(const float *v, float *out) {
  __shared__ Reduce::TempStorage work;
  const float sum = Reduce(work).Sum(v[threadIdx.x]);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'BlockReduce::Sum' is made for 128 threads, but the block has 256
  if (threadIdx.x == 0) *out = sum;
}
__global__ void halfWarp(float *v) {
  __shared__ WarpSum::TempStorage work[4];
  float sum = 0;
  if (threadIdx.x % 32 < 16) sum = WarpSum(work[threadIdx.x / 32]).Sum(v[threadIdx.x]);
// CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-warp-sync]
  if (threadIdx.x % 32 == 0) v[threadIdx.x] = sum;
  __syncthreads();
}
__global__ void everyThread(float *v) {
  __shared__ Reduce::TempStorage work;
  const float sum = Reduce(work).Sum(v[threadIdx.x]);
  v[threadIdx.x] /= sum;
// CHECK: :[[@LINE-1]]:{{.*}} warning: only the first thread has the result of 'BlockReduce::Sum'
}

// The rest is right.
__global__ void parted(const float *v, float *out) {
  __shared__ Reduce::TempStorage work, other;
  __shared__ float mean;
  float sum = Reduce(work).Sum(v[threadIdx.x]);
  __syncthreads();
  sum += Reduce(work).Sum(v[threadIdx.x]);
  sum += Reduce(other).Sum(v[threadIdx.x]);
  sum += Reduce(work).Sum(v[threadIdx.x]);
  if (threadIdx.x == 0) mean = sum;
  __syncthreads();
  out[threadIdx.x] = mean;
}
__global__ void barrierInside(float *v) {
  __shared__ Scan::TempStorage work;
  __shared__ float s[128];
  float x = s[threadIdx.x] = v[threadIdx.x];
  Scan(work).InclusiveSum(x, x);
  v[threadIdx.x] = s[127 - threadIdx.x] + x;
}
__global__ void counted(const float *v, float *out) {
  __shared__ Reduce::TempStorage work;
  const float sum = Reduce(work).Sum(v[threadIdx.x], blockDim.x);
  if (cub::RowMajorTid(128, 1, 1) == 0) *out = sum;
}

void launch(float *v, int n) {
  twice<<<1, 128>>>(v, v);
  looped<<<1, 128>>>(v, n);
  inUnion<<<1, 128>>>(v);
  noBarrierInside<<<1, 128>>>(v);
  some<<<1, 128>>>(v, v, n);
  returned<<<(n + 127) / 128, 128>>>(v, v, n);
  wider<<<1, 256>>>(v, v);
  halfWarp<<<1, 128>>>(v);
  everyThread<<<1, 128>>>(v);
  parted<<<1, 128>>>(v, v);
  barrierInside<<<1, 128>>>(v);
  counted<<<1, 64>>>(v, v);
}

template <int Threads> __global__ void dispatched(float *v) {
  using Own = cub::BlockReduce<float, Threads>;
  __shared__ typename Own::TempStorage work;
  const float sum = Own(work).Sum(v[threadIdx.x], Threads);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'BlockReduce::Sum' is made for 128 threads, but the block has 64
  if (threadIdx.x == 0) *v = sum;
}
void dispatch(float *v, int power) {
  const size_t threads = 1 << power;
  switch (threads) {
  case 32: dispatched<32><<<1, threads>>>(v); break;
  case 64: dispatched<128><<<1, threads>>>(v); break;
  default: dispatched<256><<<1, threads>>>(v);
  }
}
void changedInCase(float *v, int threads) {
  switch (threads) {
  case 256:
    threads *= 2;
    dispatched<512><<<1, threads>>>(v);
  }
}

template <bool Shares> __global__ void farthest(const float *v, int *picks, int n) {
  using Pair = cub::KeyValuePair<int, float>;
  using Reduce = cub::BlockReduce<Pair, 256>;
  __shared__ Reduce::TempStorage storage;
  __shared__ int shared;
  int last = 0;
  for (int k = 0; k < n; ++k) {
    const float distance = v[last] - v[threadIdx.x];
// CHECK: :[[@LINE-1]]:{{.*}} warning: only the first thread has the result of 'BlockReduce::Reduce', but others index with it too
// CHECK: note: {{.*}}farthest<false>
    last = Reduce(storage).Reduce(Pair(threadIdx.x, distance), cub::ArgMax()).key;
    if (threadIdx.x == 0) picks[k] = shared = last;
    __syncthreads();
    if (Shares) last = shared;
  }
}
template __global__ void farthest<true>(const float *, int *, int);
template __global__ void farthest<false>(const float *, int *, int);
