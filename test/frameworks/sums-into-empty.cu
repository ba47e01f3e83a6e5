// The ways by which a tensor that nothing has set gets to a kernel that adds to it.
//
// REQUIRES: torch
// RUN: %cuda_tidy --config={} --checks='-*,cuda-uninitialized-memory' --arch=sm_86 %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include "Inputs/torch.h"

struct Params { const float *in; float *out, *other; };
__global__ void sum(float *out) { atomicAdd(out + threadIdx.x % 8, 1.f); }
__global__ void clear(float *out) { out[threadIdx.x] = 0; }
__global__ void sumOf(Params p) { atomicAdd(p.out, p.in[threadIdx.x]); *p.other = 0; }
__global__ void walk(float *out) { for (int k = 0; k < 8; ++k, ++out) atomicAdd(out, 1.f); }
__global__ void doubled(float *out, float x) {
  asm("add.f32 %0, %0, %0;" : "+f"(x));
  atomicAdd(out, x);
}
__global__ void setInPtx(float *out) {
  asm("st.global.u32 [%0], 0;" ::"l"(out));
  atomicAdd(out, 1.f);
}
void eitherWidth(float *out, int n) {
  if (n > 64) sum<<<1, 256>>>(out);
  else sum<<<1, 64>>>(out);
}
void byRound(float *out, int round) {
  if (round > 0) sum<<<1, 8>>>(out);
  else clear<<<1, 8>>>(out);
}

void kernels(Tensor x) {
  Tensor a = at::empty_like(x), b = at::empty_like(x).contiguous(), c, d = at::empty_like(x);
  c = at::empty_like(x);
  walk<<<1, 32>>>(a.data_ptr<float>());
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel adds to 'a'
  doubled<<<1, 32>>>(b.data_ptr<float>(), 1);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel adds to 'b'
  for (int row = 0; row < 8; ++row)
    sum<<<1, 32>>>(c.data_ptr<float>() + row * 8);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel adds to 'c'
  setInPtx<<<1, 1>>>(d.data_ptr<float>());
}
void helpers(Tensor x, int n) {
  Tensor a = at::empty_like(x), b = at::empty_like(x);
  eitherWidth(a.data_ptr<float>() + 8, n);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the function has a kernel add to 'a'
  byRound(b.data_ptr<float>(), n);
}
void inStruct(Tensor x) {
  Tensor a = at::empty_like(x), b = at::empty_like(x);
  Params p;
  p.in = x.data_ptr<float>();
  p.out = a.data_ptr<float>();
  p.other = b.data_ptr<float>();
  sumOf<<<1, 32>>>(p);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel adds to 'a'
}

void clearedThroughStruct(Tensor x) {
  Tensor a = at::empty_like(x);
  Params p;
  const auto wipe = [&] { cudaMemset(p.out, 0, 4); };
  p.out = a.data_ptr<float>();
  wipe();
  sumOf<<<1, 32>>>(p);
}
void setInFirstRound(Tensor x) {
  Tensor a = at::empty_like(x);
  for (int round = 0; round < 4; ++round)
    if (round > 0) sum<<<1, 8>>>(a.data_ptr<float>());
    else clear<<<1, 8>>>(a.data_ptr<float>());
}
void runsLater(Tensor x) {
  Tensor a = at::empty_like(x);
  const auto run = [&] { sum<<<1, 8>>>(a.data_ptr<float>()); };
  a.zero_();
  run();
}
#define ALL(x) Tensor a = at::empty_like(x); a.zero_(); sum<<<1, 8>>>(a.data_ptr<float>())
void inMacro(Tensor x) { ALL(x); }

template <class T> T *pointerTo(const Tensor &t) { return t.data_ptr<T>(); }
template <class T> T *cleared(const Tensor &t) { return t.zero_().data_ptr<T>(); }
using Row = at::PackedTensorAccessor32<float, 1>;
template <class T> Row rowOf(const Tensor &t) { return t.packed_accessor32<T, 1>(); }
__global__ void sumRow(Row out) { atomicAdd(&out[0], 1.f); }
void byHelpers(Tensor x) {
  Tensor a = at::empty_like(x), b = at::empty_like(x), c = at::empty_like(x);
  sum<<<1, 8>>>(pointerTo<float>(a));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel adds to 'a'
  sumRow<<<1, 8>>>(rowOf<float>(b));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel adds to 'b'
  sum<<<1, 8>>>(cleared<float>(c));
}

__global__ void markPositive(const float *v, bool *mask) { if (v[threadIdx.x] > 0) mask[threadIdx.x] = true; }
__global__ void markListed(const int *list, bool *mask) { mask[list[threadIdx.x]] = true; }
__global__ void markAll(const float *v, bool *mask) { mask[threadIdx.x] = true; }
__global__ void decide(const float *v, bool *mask) {
  if (v[threadIdx.x] > 0) mask[threadIdx.x] = true;
  else mask[threadIdx.x] = false;
}
__global__ void markRest(const float *v, bool *mask) { if (v[threadIdx.x] <= 0) mask[threadIdx.x] = false; }
Tensor masks(Tensor x, const float *v, const int *list) {
  Tensor a = at::empty_like(x), b = at::empty_like(x), c = at::empty_like(x), d = at::empty_like(x);
  markPositive<<<1, 8>>>(v, a.data_ptr<bool>());
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel marks some elements of 'a', and nothing sets the others
  bool *listed = b.data_ptr<bool>();
  markListed<<<1, 8>>>(list, listed);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel marks some elements of 'b'
  markAll<<<1, 8>>>(v, c.data_ptr<bool>());
  decide<<<1, 8>>>(v, d.data_ptr<bool>());
  Tensor e = at::empty_like(x), f = at::empty_like(x);
  markPositive<<<1, 8>>>(v, e.data_ptr<bool>());
  markRest<<<1, 8>>>(v, e.data_ptr<bool>());
  bool *both = f.data_ptr<bool>();
  markPositive<<<1, 8>>>(v, both);
  markRest<<<1, 8>>>(v, both);
  return a;
}
Tensor inRounds(Tensor x, const float *v) {
  Tensor a = at::empty_like(x);
  for (int round = 0; round < 4; ++round) markPositive<<<1, 8>>>(v + 8 * round, a.data_ptr<bool>());
  return a;
}
static Tensor partial(Tensor x, const float *v) {
  Tensor a = at::empty_like(x);
  markPositive<<<1, 8>>>(v, a.data_ptr<bool>());
  return a;
}
Tensor completed(Tensor x, const float *v) { return partial(x, v).masked_fill_(x <= 0, 0); }
