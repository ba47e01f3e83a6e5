// The checks of kernels and launches see through PyTorch's types and macros.
//
// REQUIRES: torch
// RUN: %cuda_tidy --config={} --checks='-*,cuda-*,-cuda-missing-device-guard,-cuda-stream-mismatch,-cuda-unchecked-launch' --arch=sm_86 %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include "Inputs/torch.h"

__global__ void fade(c10::Half *h, c10::BFloat16 *b) {
  h[threadIdx.x] = h[threadIdx.x] * 0.9;
// CHECK: :[[@LINE-1]]:{{.*}} warning: double literal '0.9' moves this arithmetic to FP64
  b[threadIdx.x] = 0.1 + b[threadIdx.x];
// CHECK: :[[@LINE-1]]:{{.*}} warning: double literal '0.1' moves this arithmetic to FP64
  h[threadIdx.x] = h[threadIdx.x] * 0.9f;
}
__global__ void reverse(c10::Half *v) {
  __shared__ float s[64];
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = v[threadIdx.x] + c10::Half(1.f);
  v[threadIdx.x] = s[63 - threadIdx.x];
// CHECK: :[[@LINE-1]]:{{.*}} warning: read of shared 's' races with another thread
}
__global__ void total(at::PackedTensorAccessor32<float, 1> v, at::PackedTensorAccessor32<float, 1> sum) {
  sum[0] += v[threadIdx.x];
// CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-global-memory-race]
}
__global__ void safeTotal(at::PackedTensorAccessor32<float, 2> v, float *sum) {
  v[blockIdx.x][threadIdx.x] += 1;
  gpuAtomicAdd(sum, v[blockIdx.x][threadIdx.x]);
}
template <class T> __global__ void unguarded(T *v, int n) {
  v[blockIdx.x * blockDim.x + threadIdx.x] = n;
// CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-out-of-bounds]
}
__global__ void pastEnd(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) v[i] = 0;
// CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-out-of-bounds]
}
__global__ void rows(float *v) { v[blockIdx.y] = 0; }
void launches(Tensor t) {
  fade<<<1, 64>>>(t.data_ptr<c10::Half>(), t.data_ptr<c10::BFloat16>());
  reverse<<<1, 64>>>(t.data_ptr<c10::Half>());
  total<<<1, 64>>>(t.packed_accessor32<float, 1>(), t.packed_accessor32<float, 1>());
  safeTotal<<<4, 64>>>(t.packed_accessor32<float, 2>(), t.data_ptr<float>());
}
void rounded(Tensor t) {
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "unguarded", [&] {
    unguarded<<<(t.numel() + 255) / 256, 256>>>(t.data_ptr<scalar_t>(), t.numel());
  });
}
void allocated(Tensor t, int n) {
  Tensor out = at::empty({n}, t.options());
  pastEnd<<<(n + 255) / 256, 256>>>(out.data_ptr<float>(), n);
}
__global__ void tally(const float *v, float *sum) { atomicAdd(sum, v[threadIdx.x]); }
void unset(Tensor t) {
  Tensor sum = at::empty({1}, t.options()), cleared = at::empty({1}, t.options());
  tally<<<1, 32>>>(t.data_ptr<float>(), sum.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel adds to 'sum', which nothing has set
  cleared.zero_();
  tally<<<1, 32>>>(t.data_ptr<float>(), cleared.data_ptr<float>());
}
__global__ void guarded(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0;
}
void roundedDown(Tensor t) {
  guarded<<<t.numel() / 256, 256>>>(t.data_ptr<float>(), t.numel());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded down
}
void wholeBlocks(Tensor t) {
  TORCH_CHECK(t.numel() % 256 == 0);
  guarded<<<t.numel() / 256, 256>>>(t.data_ptr<float>(), t.numel());
}
void oneBlock(Tensor t) {
  negate<<<1, t.size(0)>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the one block grows with a tensor
}
void smallBlock(Tensor t) {
  TORCH_CHECK(t.size(0) <= 1024);
  negate<<<1, t.size(0)>>>(t.data_ptr<float>());
}
void tall(Tensor t) {
  rows<<<dim3(1, t.numel()), 1>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-launch-limits]
}
void capped(Tensor t) {
  TORCH_CHECK(t.numel() <= 65535, "too many rows");
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "rows", [&] { rows<<<dim3(1, t.numel()), 1>>>(t.data_ptr<float>()); });
}

__global__ void addsTo(at::PackedTensorAccessor64<float, 1> sums) { sums[threadIdx.x] += 1; }
void unsetAccessor(Tensor t) {
  Tensor sums = at::empty({32}, t.options()), cleared = at::zeros({32}, t.options());
  addsTo<<<1, 32>>>(sums.packed_accessor64<float, 1>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel adds to 'sums', which nothing has set
  addsTo<<<1, 32>>>(cleared.packed_accessor64<float, 1>());
}

// An assertion rules out no count, also beside a return for an empty tensor.
__global__ void oneEach(float *v, int64_t n) {
  const int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = 0;
}
void ofFewBlocks(Tensor t) {
  TORCH_CHECK(t.is_cuda() && t.is_contiguous());
  if (t.numel() == 0)
    return;
  oneEach<<<std::min<int64_t>((t.numel() + 511) / 512, 4096), 512>>>(t.data_ptr<float>(), t.numel());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is capped
}

using Rows = at::PackedTensorAccessor32<float, 2>;
__global__ void pastRow(Rows x) {
  const int column = blockIdx.y * blockDim.x + threadIdx.x;
  if (column <= x.size(1))
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test lets the index equal the number of elements
    x[blockIdx.x][column] = 0;
}

__global__ void inLoop(Rows x) {
  for (int row = 0; row < x.size(0); ++row)
    x[row][0] += threadIdx.x;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'x'
}

void throughInt(Tensor x) {
  const int n = x.numel();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this count of elements is cut to 32 bits
  add<<<1, 32>>>(nullptr, nullptr, nullptr, n);
}

void *scratch(c10::Allocator &pool) {
  void *storage = pool.allocate(64).get();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the pointer outlives the temporary
  return storage;
}

struct Weights {
  float *v;
};
__global__ void apply(Weights w) { w.v[threadIdx.x] = 0; }
void inBlock(Tensor x, bool has) {
  Weights w{};
  if (has) {
    Tensor own = at::zeros({32}, x.options());
    w.v = own.data_ptr<float>();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the pointer outlives the tensor 'own'
  }
  apply<<<1, 32>>>(w);
}

__global__ void tally(const int *keys, int *counts) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (keys[i] >= 0) atomicAdd(counts + keys[i], 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up, and nothing keeps its extra threads from this read
}
void startTally(const int *keys, int *counts, int n) { tally<<<(n + 255) / 256, 256>>>(keys, counts); }

__global__ void degrees(const int2 *edges, int *counts, bool isDirected) {
  atomicAdd(counts + edges[threadIdx.x].x, 1);
  if (!isDirected) atomicAdd(counts + edges[threadIdx.x].y, 1);
}
Tensor countDegrees(Tensor x, const int2 *edges, bool isDirected) {
  Tensor counts = at::empty_like(x);
  degrees<<<1, 32>>>(edges, counts.data_ptr<int>(), isDirected);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the kernel adds to 'counts', which nothing has set
  return counts.sum();
}

void widerThanBlock(Tensor t, const cudaDeviceProp &gpu) {
  const int64_t most = gpu.maxThreadsPerMultiProcessor;
  negate<<<1, std::min(most, t.numel())>>>(t.data_ptr<float>());
  // CHECK: :[[@LINE-1]]:3: warning: the block may be as large as a multiprocessor holds
  negate<<<1, gpu.maxThreadsPerMultiProcessor>>>(t.data_ptr<float>());
  // CHECK: :[[@LINE-1]]:3: warning: the block may be as large as a multiprocessor holds
  negate<<<1, std::min<int64_t>(most, 512)>>>(t.data_ptr<float>());
  negate<<<1, std::min<int64_t>(most, t.numel() % 256 + 1)>>>(t.data_ptr<float>());
  negate<<<1, most / 4>>>(t.data_ptr<float>());
}
