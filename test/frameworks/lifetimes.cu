// Pointers and accessors that outlive their tensor, through structs and helpers.
//
// REQUIRES: torch
// RUN: %cuda_tidy --config={} --checks='-*,cuda-use-after-free' --arch=sm_86 %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include "Inputs/torch.h"

struct Params { float *data; int64_t count; };
using Accessor = at::PackedTensorAccessor32<float, 1>;
using Info = at::cuda::detail::TensorInfo<float, int>;
__global__ void byParams(Params);
__global__ void byAccessor(Accessor);
__global__ void byInfo(Info);

void accessors(Tensor t) {
  Accessor a = t.packed_accessor32<float, 1>();
  if (!t.is_contiguous()) {
    Tensor dense = t.contiguous();
    a = dense.packed_accessor32<float, 1>();
    // CHECK: :[[@LINE-1]]:9: warning: the pointer outlives the tensor 'dense'
  }
  byAccessor<<<1, 32>>>(a);
  Info info = at::cuda::detail::getTensorInfo<float, int>(t.clone());
  // CHECK: :[[@LINE-1]]:15: warning: the pointer outlives the temporary
  byInfo<<<1, 32>>>(info);
  byInfo<<<1, 32>>>(at::cuda::detail::getTensorInfo<float, int>(t.clone()));
}

void operations(Tensor t) {
  float *made = (-t).exp().data_ptr<float>();
  // CHECK: :[[@LINE-1]]:17: warning: the pointer outlives the temporary
  float *row = t[1].data_ptr<float>(), *same = t.zero_().data_ptr<float>();
  add<<<1, 32>>>(made, row, same, 32);
  Params params{t.clone().data_ptr<float>(), 32};
  // CHECK: :[[@LINE-1]]:17: warning: the pointer outlives the temporary
  byParams<<<1, 32>>>(params);
}

static Tensor asFloat(const Tensor &t) { return t.to(at::kFloat).contiguous(); }
static Tensor flat(const Tensor &t) { return t.view({-1}); }
static float *dataOf(const Tensor &t) { return t.data_ptr<float>(); }
static void setTensor(Params &params, const Tensor t) { params.data = t.data_ptr<float>(); }
static void setPointer(Params *params, float *data) { params->data = data; }
static void setAndKeep(Params &params, const Tensor &t, Tensor &kept) {
  kept = t;
  params.data = t.data_ptr<float>();
}
static void setAndRun(Params &params, const Tensor &t) {
  params.data = t.data_ptr<float>();
  byParams<<<1, 32>>>(params);
}

void helpers(Tensor t) {
  float *made = asFloat(t).data_ptr<float>();
  // CHECK-DAG: :[[@LINE-1]]:17: warning: the pointer outlives the temporary
  float *taken = dataOf(t.clone());
  // CHECK-DAG: :[[@LINE-1]]:18: warning: the pointer outlives the temporary
  float *view = flat(t).data_ptr<float>();
  add<<<1, 32>>>(made, taken, view, 32);
  negate<<<1, 32>>>(dataOf(t.clone()));

  Params params, scratch;
  setTensor(params, t.contiguous());
  // CHECK-DAG: :[[@LINE-1]]:3: warning: the pointer outlives the temporary
  byParams<<<1, 32>>>(params);
  setPointer(&params, t.clone().data_ptr<float>());
  // CHECK-DAG: :[[@LINE-1]]:23: warning: the pointer outlives the temporary
  byParams<<<1, 32>>>(params);
  Tensor kept;
  setAndKeep(params, t.clone(), kept);
  setTensor(params, t);
  setAndRun(scratch, t.clone());
  byParams<<<1, 32>>>(params);
}

void copied(Tensor t, bool wanted, Tensor &out) {
  float *lost = nullptr, *kept = nullptr;
  if (wanted) {
    Tensor one = at::zeros_like(t), other = at::zeros_like(t);
    lost = one.data_ptr<float>();
    // CHECK-DAG: :[[@LINE-1]]:12: warning: the pointer outlives
    kept = other.data_ptr<float>();
    t = one.clone();
    out = other.flatten();
  }
  add<<<1, 32>>>(lost, kept, kept, 32);
}

// No path reads the old pointer.
void refilled(Tensor t, Params &params, bool split) {
  if (split) {
    Tensor sums = at::zeros_like(t);
    params.data = sums.data_ptr<float>();
    byParams<<<1, 32>>>(params);
  } else {
    byParams<<<1, 32>>>(params);
  }
  params.count = 1;
  setAndRun(params, t.clone());
  setAndRun(params, -t);
  if (!t.is_contiguous()) {
    Tensor dense = t.contiguous();
    params.data = dense.data_ptr<float>();
    byParams<<<1, 32>>>(params);
    return;
  }
  params.data = t.data_ptr<float>();
  byParams<<<1, 32>>>(params);
}

static Tensor denseOf(const Tensor &t) { return t.contiguous(); }
void byArgument(Tensor t) {
  Tensor made = at::zeros({32}, t.options());
  float *same = denseOf(made).data_ptr<float>();
  float *lost = denseOf(t.t()).data_ptr<float>();
  // CHECK-DAG: :[[@LINE-1]]:17: warning: the pointer outlives the temporary
  add<<<1, 32>>>(same, lost, same, 32);
}

void ofCheckedType(Tensor t) {
  TORCH_CHECK(t.scalar_type() == at::kFloat);
  float *same = t.to(at::kFloat).data_ptr<float>();
  void *lost = t.to(at::kInt).data_ptr();
  // CHECK-DAG: :[[@LINE-1]]:16: warning: the pointer outlives the temporary
  add<<<1, 32>>>(same, static_cast<float *>(lost), same, 32);
}

struct Job {
  float *data;
  int count;
  void set(float *p) { data = p; }
  int size() const { return count; }
  void run() const { negate<<<1, 32>>>(data); }
};
void replacedByCalls(Tensor t) {
  Job job{};
  float *p;
  { Tensor copy = t.clone(); job.data = copy.data_ptr<float>(); job.run(); }
  negate<<<1, job.size()>>>(t.data_ptr<float>());
  job.set(t.data_ptr<float>());
  job.run();
  { Tensor copy = t.clone(); p = copy.data_ptr<float>(); negate<<<1, 32>>>(p); }
  cudaMalloc(&p, 128);
  negate<<<1, 32>>>(p);
  { Tensor copy = t.clone(); job.data = copy.data_ptr<float>(); }
  // CHECK-DAG: :[[@LINE-1]]:41: warning: the pointer outlives
  job.run();
}

void underOppositeTests(Tensor t, bool copies) {
  float *p = t.data_ptr<float>();
  if (copies) { Tensor copy = t.clone(); p = copy.data_ptr<float>(); negate<<<1, 32>>>(p); }
  if (!copies) negate<<<1, 32>>>(p);
}

void imaginary(at::Tensor t) {
  const float *part = at::imag(t).contiguous().data_ptr<float>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the pointer outlives the temporary tensor
  byParams<<<1, 1>>>({const_cast<float *>(part), 1});
}

void fromLambdas(Tensor t) {
  const auto ofLocal = [&] {
    Tensor copy = t.clone();
    return copy.data_ptr<float>();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}[cuda-use-after-free]
  };
  const auto ofCapture = [copy = t.clone()] { return copy.data_ptr<float>(); };
  Tensor outer = t.clone();
  const auto ofOuter = [&] { return outer.data_ptr<float>(); };
  add<<<1, 32>>>(ofLocal(), ofCapture(), ofOuter(), 32);
}
