// Races in shared memory where the data pick the element, the thread or the value.
// RUN: %tidy -checks='-*,cuda-shared-memory-race,cuda-warp-sync' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <algorithm>

template <bool Waits> __global__ void bins(const unsigned char *v, int *out) {
  __shared__ int s[256];
  s[threadIdx.x] = 0;
  if constexpr (Waits)
    __syncthreads();
  atomicAdd(&s[v[threadIdx.x]], 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write to shared 's' races with another thread
  // CHECK: note: assuming that the data pick that element here
  // CHECK: note: in the instantiation 'bins<false>'
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}

__global__ void plain(const unsigned char *v, int *out) {
  __shared__ int s[256];
  s[threadIdx.x] = 0;
  __syncthreads();
  s[v[threadIdx.x]]++;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write to shared 's' races with another thread
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}

// Each thread has bins of its own, and the ranks are a permutation.
__global__ void apart(const unsigned char *v, int *out) {
  __shared__ int own[256 * 4], sorted[256];
  for (int k = 0; k < 4; ++k)
    own[threadIdx.x * 4 + k] = 0;
  own[threadIdx.x * 4 + v[threadIdx.x] % 4]++;
  sorted[v[threadIdx.x]] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = own[threadIdx.x] + sorted[threadIdx.x];
}

__global__ void counter(const unsigned char *v, int *out) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  __syncthreads();
  if (v[threadIdx.x] > 7)
    ++count;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write to shared 'count' races with another thread
  __syncthreads();
  *out = count;
}

__global__ void as_private(const unsigned char *v, int *out) {
  __shared__ int x;
  x = 2 * v[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads store values of their own in one element of shared 'x'
  out[threadIdx.x] = x;
}

// A permutation, a flag, and a slot that nobody reads.
__global__ void harmless(const int *rank, int *out) {
  __shared__ int s[256], flag, spare[33];
  s[rank[threadIdx.x]] *= 2;
  if (rank[threadIdx.x] < 0)
    flag |= 1;
  spare[threadIdx.x < 32 ? threadIdx.x : 32] = rank[threadIdx.x];
}

// After the shuffles, all lanes hold one value.
__global__ void agreed(const unsigned char *v, int *out) {
  __shared__ int sums[8], first[8];
  int x = v[threadIdx.x];
  for (int gap = 16; gap > 0; gap /= 2)
    x += __shfl_xor_sync(~0u, x, gap);
  sums[threadIdx.x / 32] = x;
  first[threadIdx.x / 32] = v[threadIdx.x / 32];
  __syncthreads();
  out[threadIdx.x] = sums[0] + first[0];
}

template <bool Waits> __global__ void pack(const unsigned char *v, int *out) {
  __shared__ volatile int slots[32];
  const unsigned vote = __ballot_sync(~0u, v[threadIdx.x] > 0);
  if (v[threadIdx.x] > 0)
    slots[__popc(vote & ((1u << threadIdx.x) - 1))] = threadIdx.x;
  if constexpr (Waits)
    __syncwarp();
  if (threadIdx.x < __popc(vote))
    out[threadIdx.x] = slots[threadIdx.x];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: volatile does not keep the lanes of a warp in step
    // CHECK: note: in the instantiation 'pack<false>'
}

__global__ void across(int *v) {
  int x = v[threadIdx.x];
  for (int gap = 16; gap > 0; gap /= 2)
    x += __shfl_xor_sync(~0u, x, gap);
  v[threadIdx.x] = x;
}

int mostThreads();

void run(const unsigned char *v, int *out, int width) {
  bins<false><<<1, 256>>>(v, out);
  bins<true><<<1, 256>>>(v, out);
  plain<<<1, 256>>>(v, out);
  apart<<<1, 256>>>(v, out);
  counter<<<1, 256>>>(v, out);
  as_private<<<1, 256>>>(v, out);
  agreed<<<1, 256>>>(v, out);
  harmless<<<1, 256>>>(out + 256, out);
  pack<false><<<1, 32>>>(v, out);
  pack<true><<<1, 32>>>(v, out);
  across<<<1, std::min(width, 1024)>>>(out);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the block need not be a whole number of warps
  across<<<1, std::min((width + 31) / 32 * 32, 1024)>>>(out);
  across<<<1, std::min(mostThreads(), 256)>>>(out);
}

__global__ void clamped(const float *v, int *out) {
  __shared__ int bins[64];
  bins[threadIdx.x] = 0;
  int bin = v[threadIdx.x] * 64;
  if (bin > 63)
    bin = 63;
  atomicAdd(&bins[bin], 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write to shared 'bins' races
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void spelled_out(const unsigned char *v, int *out) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  bins[v[threadIdx.x]] = bins[v[threadIdx.x]] + 1;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write to shared 'bins' races
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

// A short list of places is no histogram.
__global__ void byShortPlaces(const short *places, float *v) {
  __shared__ float sums[1024];
  sums[threadIdx.x] = 0;
  __syncthreads();
  sums[places[threadIdx.x]] += v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = sums[threadIdx.x];
}

// The loop is left only behind its barrier.
__global__ void untilDone(const int *done, float *v) {
  __shared__ float scale;
  if (threadIdx.x == 0)
    scale = v[0];
  for (int round = 0;; ++round) {
    __syncthreads();
    if (done[round])
      break;
    v[threadIdx.x] *= scale;
  }
  if (threadIdx.x == 0)
    scale = 0;
  __syncthreads();
  v[threadIdx.x] += scale;
}
