// A tensor that is indexed as if dense must be contiguous.
//
// REQUIRES: torch
// RUN: %cuda_tidy --config={} --checks='-*,cuda-tensor-contiguity' --arch=sm_86 %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// RUN: %cuda_tidy --config={} --checks='-*,cuda-tensor-contiguity' --arch=sm_86 --strict %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning: --check-prefixes=CHECK,STRICT
#include "Inputs/torch.h"

#define CHECK_INPUT(x) do { TORCH_CHECK(x.is_contiguous(), #x); } while (0)
#define DATA(x) x.data_ptr<float>()

void forgotten(Tensor a, Tensor b) {
  CHECK_INPUT(a);
  Tensor sum = at::empty_like(a);
  add<<<1, 32>>>(DATA(a), DATA(b), DATA(sum), 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'b' is indexed as if dense, but need not be contiguous
}
void dropped(Tensor a) {
  a.contiguous();
  negate<<<1, 32>>>(DATA(a));
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'a' is indexed as if dense
}
void alike(Tensor a) {
  Tensor dense = a.contiguous(), sum = at::empty_like(a);
  add<<<1, 32>>>(DATA(dense), DATA(dense), DATA(sum), 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: this tensor is indexed as if dense, but it has the layout of 'a'
}
// Where several are left out, the wrapper is likely to make them.
void severalLeftOut(Tensor a, Tensor b, Tensor c, Tensor table, Tensor weights) {
  CHECK_INPUT(a);
  CHECK_INPUT(b);
  CHECK_INPUT(c);
  add<<<1, 32>>>(DATA(a), DATA(table), DATA(c), 9);
// STRICT: :[[@LINE-1]]:{{.*}} warning: 'table' is indexed as if dense
  add<<<1, 32>>>(DATA(b), DATA(weights), DATA(c), 9);
// STRICT: :[[@LINE-1]]:{{.*}} warning: 'weights' is indexed as if dense
}
void byAlias(Tensor a, const std::optional<Tensor> &maybe) {
  CHECK_INPUT(a);
  auto b = maybe.value();
  TORCH_CHECK(b.stride(-1) == 1);
  Tensor sum = at::empty_like(maybe.value());
  add<<<1, 32>>>(DATA(a), DATA(a), DATA(sum), 9);
}
void afterViews(Tensor a, Tensor b) {
  a = a.view({-1, 3}).contiguous();
  b = b.view({-1, 3});
  Tensor sum = at::empty({9}, a.options());
  add<<<1, 32>>>(DATA(a), DATA(b), DATA(sum), 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'b' is indexed as if dense
}
__global__ void maybeInPlace(float *v, float *out, bool inPlace) {
  if (inPlace) v[threadIdx.x] = 0;
  else out[threadIdx.x] = v[threadIdx.x];
}
void onlyRead(Tensor a, float *out) {
  Tensor turned = a.t();
  maybeInPlace<<<1, 32>>>(DATA(turned.contiguous()), out, false);
}
Tensor lost(Tensor a) {
  Tensor sum = at::empty_like(a), input = at::empty_like(a), dense = at::empty({9}, a.options());
  add<<<1, 32>>>(DATA(a.contiguous()), DATA(input.contiguous()), DATA(sum.contiguous()), 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: if 'sum' is not contiguous, the results go to a copy and are lost
  negate<<<1, 32>>>(DATA(dense.contiguous()));
  return sum;
}
void transposed(Tensor a) {
  CHECK_INPUT(a);
  Tensor flipped = a.transpose(0, 1);
  negate<<<1, 32>>>(DATA(flipped));
// CHECK: :[[@LINE-1]]:{{.*}} warning: the result of 'transpose' is indexed as if dense
}
void column(Tensor a) {
  CHECK_INPUT(a);
  negate<<<1, 32>>>(a.select(1, 0).data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: the result of 'select' is indexed as if dense
}
static void launch(const Tensor &a, const Tensor &b, Tensor &sum) {
  add<<<1, 32>>>(DATA(a), DATA(b), DATA(sum), 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'b' is indexed as if dense
}
void wrapper(Tensor a, Tensor b) {
  Tensor sum = at::zeros({9}, a.options());
  launch(a.contiguous(), b, sum);
}
struct Parameters { const float *a, *b; };
__global__ void packed(Parameters p, float *out) { out[threadIdx.x] = p.a[threadIdx.x] + p.b[threadIdx.x]; }
void inStruct(Tensor a, Tensor b, float *out) {
  CHECK_INPUT(a);
  Parameters p;
  p.a = DATA(a);
  p.b = DATA(b);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'b' is indexed as if dense
  packed<<<1, 32>>>(p, out);
}

void inPlace(Tensor a, Tensor sum) {
  Tensor dense = a.contiguous();
  add<<<1, 32>>>(DATA(dense), DATA(dense), DATA(sum), 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'sum' is indexed as if dense
}
void givenOrMade(Tensor a, std::optional<Tensor> given) {
  a = a.contiguous();
  Tensor sum;
  if (given) sum = *given;
  else sum = at::zeros({9}, a.options());
  add<<<1, 32>>>(DATA(a), DATA(a), DATA(sum), 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'given' is indexed as if dense
}
struct ForOtherFile { const void *a, *b; };
void startElsewhere(const ForOtherFile &p);
void inOtherFile(Tensor a, Tensor b) {
  CHECK_INPUT(a);
  ForOtherFile p;
  p.a = a.data_ptr();
  p.b = b.data_ptr();
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'b' is indexed as if dense
  startElsewhere(p);
}
void testedElsewhere(Tensor a, Tensor b) {
  CHECK_INPUT(a);
  if (a.is_cuda()) {
    add<<<1, 32>>>(DATA(a), DATA(b), DATA(a), 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'b' is indexed as if dense
    return;
  }
  CHECK_INPUT(b);
}

// Python's wrapper may see to these.
void untested(Tensor a) {
  negate<<<1, 32>>>(DATA(a));
// STRICT: :[[@LINE-1]]:{{.*}} warning: 'a' is indexed as if dense
}
void output(Tensor a, Tensor sum) {
  CHECK_INPUT(a);
  add<<<1, 32>>>(DATA(a), DATA(a), DATA(sum), 9);
// STRICT: :[[@LINE-1]]:{{.*}} warning: 'sum' is indexed as if dense
}

// The rest is right.
void reassigned(Tensor a, Tensor b) {
  a = a.contiguous();
  if (!b.is_contiguous()) b = b.contiguous();
  add<<<1, 32>>>(DATA(a), DATA(b), DATA(a), 9);
}
static void require(const Tensor &t) { TORCH_CHECK(t.is_contiguous()); }
void byHelpers(Tensor a, Tensor b, Tensor c) {
  require(a);
  at::TensorArg named{b, "b", 2};
  at::checkAllContiguous("op", {named});
  for (const Tensor &t : {c}) CHECK_INPUT(t);
  add<<<1, 32>>>(DATA(a), DATA(b), DATA(c), 9);
}
__global__ void strided(const float *v, int64_t step, float *out) { out[threadIdx.x] = v[threadIdx.x * step]; }
void withStrides(Tensor a, Tensor b) {
  CHECK_INPUT(a);
  strided<<<1, 32>>>(DATA(b), b.stride(0), DATA(a));
}
__global__ void scale(float *v, const float *by) { v[threadIdx.x] *= *by; }
void scalar(Tensor a, Tensor by) {
  CHECK_INPUT(a);
  scale<<<1, 32>>>(DATA(a), DATA(by));
}
void optional(Tensor a, std::optional<Tensor> b) {
  CHECK_INPUT(a);
  if (b) CHECK_INPUT(b.value());
  add<<<1, 32>>>(DATA(a), b ? b->data_ptr<float>() : nullptr, DATA(a), 9);
}
void rows(Tensor a) {
  CHECK_INPUT(a);
  negate<<<1, 32>>>(a.narrow(0, 1, 2).view({-1}).data_ptr<float>());
}
void copies(Tensor a, Tensor vector) {
  CHECK_INPUT(a);
  TORCH_CHECK(vector.dim() == 1);
  Tensor flat = a.transpose(0, 1).reshape({-1}), wide = a.expand({4, 32}).clone();
  Tensor dense = vector.contiguous(), like = at::empty_like(vector);
  add<<<1, 32>>>(DATA(flat), DATA(wide), DATA(like), 9);
}
void told(Tensor a) {
  Tensor dense = a.contiguous(), sum = at::empty_like(a, {}, at::MemoryFormat::Contiguous);
  add<<<1, 32>>>(DATA(dense), DATA(dense), DATA(sum), 9);
}

struct Unseen { const float *values; };
void startElsewhere(Unseen);
void onlyAligned(at::Tensor t) {
  const at::Tensor dense = t.contiguous();
  Unseen p;
  p.values = DATA(t);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 't' is indexed as if dense
  TORCH_CHECK(p.values && uintptr_t(p.values) % 8 == 0);
  startElsewhere(p);
}

__global__ void gatherPairs(const int64_t *rows, const int64_t *columns, const float *a, const float *b, float *out) {
  out[threadIdx.x] = a[rows[threadIdx.x]] * b[columns[threadIdx.x]];
}
Tensor besideIndices(Tensor rows, Tensor columns, Tensor a, Tensor b) {
  a = a.contiguous();
  Tensor out = at::zeros({32}, a.options());
  gatherPairs<<<1, 32>>>(rows.data_ptr<int64_t>(), columns.data_ptr<int64_t>(), a.data_ptr<float>(),
  // STRICT: :[[@LINE-1]]:{{.*}} warning: 'rows' is indexed as if dense
  // STRICT: :[[@LINE-2]]:{{.*}} warning: 'columns' is indexed as if dense
                         b.data_ptr<float>(), out.data_ptr<float>());
                         // CHECK: :[[@LINE-1]]:{{.*}} warning: 'b' is indexed as if dense
  return out;
}

__global__ void cached(float *to, const float *from) { to[threadIdx.x] = __ldg(from + threadIdx.x); }
void readThroughCache(Tensor out, Tensor in) {
  TORCH_CHECK(out.is_contiguous());
  cached<<<1, 32>>>(out.data_ptr<float>(), in.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'in' is indexed as if dense
}
__global__ void blend(const float *a, const float *b, float *out) {
  out[threadIdx.x] += a[threadIdx.x] * b[threadIdx.x];
}
void besideResult(at::Tensor a, at::Tensor b, at::Tensor out) {
  TORCH_CHECK(a.is_contiguous());
  blend<<<1, 32>>>(a.data_ptr<float>(), b.data_ptr<float>(), out.data_ptr<float>());
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'b' is indexed as if dense
  // STRICT: :[[@LINE-2]]:{{.*}} warning: 'out' is indexed as if dense
}
