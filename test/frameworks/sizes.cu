// A tensor's sizes are counts, and have 64 bits.
//
// REQUIRES: torch
// RUN: %cuda_tidy --config={} --checks='-*,cuda-out-of-bounds,cuda-index-overflow' --arch=sm_86 %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include "Inputs/torch.h"

#define EACH(i, test) for (int i = blockIdx.x * blockDim.x + threadIdx.x; test; i += blockDim.x * gridDim.x)

__global__ void pairs(const float *xy, float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i <= n; i += blockDim.x * gridDim.x)
    // CHECK: :[[@LINE-1]]:55: warning: this test lets the index equal the number of elements
    out[i] = xy[2 * i] + xy[2 * i + 1];
}
__global__ void rows(const float *in, float *out, int width) {
  for (int d = 0; d <= width; ++d)
    // CHECK: :[[@LINE-1]]:19: warning: this test lets the index equal the number of elements
    out[threadIdx.x] += in[threadIdx.x * width + d];
}
// The other tensor has one more element.
__global__ void offsets(const float *in, float *ends, int n) {
  EACH(i, i <= n) ends[i] = i == 0 ? 0 : in[i - 1];
}
__global__ void upToLast(float *v, int last) { EACH(i, i <= last) v[i] = 0; }

void bounds(Tensor a, Tensor b) {
  float *in = a.data_ptr<float>(), *out = b.data_ptr<float>();
  pairs<<<64, 256>>>(in, out, a.numel() / 2);
  rows<<<1, 256>>>(in, out, a.size(1));
  offsets<<<64, 256>>>(in, out, a.size(0));
  upToLast<<<64, 256>>>(in, a.size(0) - 1);
}

void counts(Tensor a) {
  float *v = a.data_ptr<float>();
  const int all = a.numel();
  // CHECK: :[[@LINE-1]]:19: warning: this count of elements is cut to 32 bits
  const int64_t half = all / 2;
  add<<<1, 32>>>(v, v, v, half);
  const int area = a.size(0) * a.size(1), side = a.size(0);
  // CHECK: :[[@LINE-1]]:20: warning: this count of elements is cut to 32 bits
  add<<<1, 32>>>(v, v, v, area);
  add<<<1, 32>>>(v, v, v, side);
}

struct Params { float *data; int batch, channels, stride; };
__global__ void loose(Params p) {
  const int channel = blockIdx.x * 64 + threadIdx.x;
  if (channel > p.channels) return;
  p.data[blockIdx.y * p.stride + channel] = 0;
  // CHECK: :[[@LINE-1]]:3: warning: the grid is rounded up, and its extra threads get to this write
}
__global__ void tight(Params p) {
  const int channel = blockIdx.x * 64 + threadIdx.x;
  if (channel >= p.channels) return;
  p.data[blockIdx.y * p.stride + channel] = 0;
}
void byStruct(Params &p) {
  const dim3 grid((p.channels + 63) / 64, p.batch);
  loose<<<grid, 64>>>(p);
  tight<<<grid, 64>>>(p);
}

template <bool IsWhole> __global__ void whole(Params p) {
  const int channel = blockIdx.x * 64 + threadIdx.x;
  if (IsWhole || channel < p.channels) p.data[channel] = 0;
}
template <bool IsWhole> static void start(Params &p) { whole<IsWhole><<<(p.channels + 63) / 64, 64>>>(p); }
void byRemainder(Params &p) {
  if (p.channels % 64 == 0) start<true>(p);
  else start<false>(p);
}

__global__ void halfAndOne(const float *w, float *out, int radius) {
  for (int j = 0; j <= radius; ++j) out[threadIdx.x] += w[j];
}
__global__ void augmented(float *m, int n) {
  for (int j = 0; j <= n; ++j) m[threadIdx.x * (n + 1) + j] *= 2;
}
void inclusive(Tensor a, Tensor b) {
  halfAndOne<<<1, 32>>>(a.data_ptr<float>(), b.data_ptr<float>(), a.numel() / 2);
  augmented<<<1, 32>>>(a.data_ptr<float>(), a.size(0));
}

void ofOneItem(Tensor a, float *v) {
  const int hidden = a.size(1) * a.size(2);
  add<<<1, 32>>>(v, v, v, hidden);
}
static void checkedByCaller(const Tensor &a, float *v) {
  const int area = a.size(0) * a.size(1);
  add<<<1, 32>>>(v, v, v, area);
}
void checked(Tensor a, float *v) {
  TORCH_CHECK(at::cuda::detail::canUse32BitIndexMath(a));
  const int all = a.numel();
  add<<<1, 32>>>(v, v, v, all);
  checkedByCaller(a, v);
}
void comparedBack(Tensor a, float *v) {
  const int all = a.numel();
  TORCH_CHECK(all == a.numel());
  add<<<1, 32>>>(v, v, v, all);
}

__global__ void row(at::PackedTensorAccessor64<float, 2> a, const int *rows) {
  const int start = rows[blockIdx.x] * a.size(1);
  // CHECK: :[[@LINE-1]]:21: warning: this 64-bit product is cut to 32 bits
  a.data()[start] = 0;
}
void rows(Tensor t, const int *which) {
  row<<<8, 1>>>(t.packed_accessor64<float, 2>(), which);
}

#include <ATen/native/CanUse32BitIndexMath.h>
template <class Index> __global__ void wipe(Index n, float *v) {
  for (Index i = threadIdx.x; i < n; i += blockDim.x) v[i] = 0;
}
void cutBeforeChoice(Tensor t) {
  const int count = t.size(0) * t.size(1);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}[cuda-index-overflow]
  if (at::native::canUse32BitIndexMath(t)) wipe<int><<<1, 256>>>(count, t.data_ptr<float>());
  else wipe<int64_t><<<1, 256>>>(static_cast<int64_t>(count), t.data_ptr<float>());
}
void cutAfterChoice(Tensor t) {
  if (!at::native::canUse32BitIndexMath(t)) {
    wipe<int64_t><<<1, 256>>>(t.numel(), t.data_ptr<float>());
  } else {
    const int count = t.numel();
    wipe<int64_t><<<1, 256>>>(count, t.data_ptr<float>());
  }
}
