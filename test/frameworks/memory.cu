// A tensor's data lies on one side, and lives as long as the tensor.
//
// REQUIRES: torch
// RUN: %cuda_tidy --config={} --checks='-*,cuda-memory-space,cuda-use-after-free,cuda-memcpy-direction,cuda-restrict-alias' --arch=sm_86 %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include "Inputs/torch.h"

float tested(Tensor t) {
  TORCH_CHECK(t.dim() == 1 && t.device().is_cuda());
  return t.data_ptr<float>()[0];
// CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads device memory
}
float made(Tensor t) {
  c10::cuda::CUDAGuard guard(t.device());
  Tensor count = at::zeros({1}, t.options().dtype(at::kFloat));
  const float *first = count.data_ptr<float>();
  return *first;
// CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads device memory
}
void accessor() {
  Tensor t = at::empty({2, 2}, at::device(at::kCUDA));
  auto cells = t.accessor<float, 2>();
  cells[1][1] = 0;
// CHECK: :[[@LINE-1]]:{{.*}} warning: the host writes device memory
}
void onCpu() {
  Tensor t = at::zeros({32}, at::kFloat);
  negate<<<1, 32>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: argument 1 points to pageable host memory
}
void byOldSpelling() {
  Tensor there = at::zeros({32}, at::CUDA(at::kFloat));
  negate<<<1, 32>>>(there.data_ptr<float>());
  there.data_ptr<float>()[0] = 0;
// CHECK: :[[@LINE-1]]:{{.*}} warning: the host writes device memory
  Tensor here = at::zeros({32}, at::CPU(at::kFloat));
  negate<<<1, 32>>>(here.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: argument 1 points to pageable host memory
  Tensor typed = at::zeros({32}, at::dtype(at::kFloat).requires_grad(false));
  negate<<<1, 32>>>(typed.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: argument 1 points to pageable host memory
}
void retyped(bool isWide) {
  auto options = at::TensorOptions().dtype(at::kHalf);
  if (isWide) options = options.dtype(at::kFloat);
  Tensor t = at::zeros({32}, options);
  negate<<<1, 32>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: argument 1 points to pageable host memory
}
void byOtherObjects(c10::cuda::CUDAStream stream, Tensor t) {
  Tensor a = at::zeros({32}, stream.device());
  Tensor b = at::zeros({32}, at::dtype(at::kFloat).device_index(0));
  Tensor c = at::zeros({32}).to(t.storage().device());
  negate<<<1, 32>>>(a.data_ptr<float>());
  negate<<<1, 32>>>(b.data_ptr<float>());
  negate<<<1, 32>>>(c.data_ptr<float>());
}
template <class T> __global__ void touch(T *v) { v[0] = 1; }
void moved(Tensor t) {
  Tensor copy = t.to(at::kCPU);
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "touch", [&] {
    touch<<<1, 1>>>(copy.data_ptr<scalar_t>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: argument 1 points to pageable host memory
  });
}
float sameGpu(Tensor a, Tensor b) {
  at::TensorArg first{a, "a", 1}, second{b, "b", 2};
  at::checkAllSameGPU("op", {first, second});
  return b.accessor<float, 1>()[0];
// CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads device memory
}
void defaulted(std::optional<Tensor> t) {
  if (!t) t = at::zeros({32});
  negate<<<1, 32>>>(t->data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: argument 1 points to pageable host memory
}
static void start(Tensor t) { negate<<<1, 32>>>(t.data_ptr<float>()); }
void handedOn() {
  start(at::zeros({32}));
// CHECK: :[[@LINE-1]]:{{.*}} warning: this tensor lies on the CPU, but the function gives its data to a kernel
}
void direction(Tensor t, float *out) {
  TORCH_CHECK(t.is_cuda());
  cudaMemcpy(out, t.data_ptr(), 4, cudaMemcpyHostToDevice);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpy' copies from host to device, but the source is device memory
}
void temporary(Tensor t) {
  float *v = t.contiguous().data_ptr<float>();
// CHECK: :[[@LINE-1]]:{{.*}} warning: the pointer outlives the temporary tensor that owns its memory
  negate<<<1, 32>>>(v);
}
void product(Tensor a, Tensor b) {
  float *v = (a * b).data_ptr<float>();
// CHECK: :[[@LINE-1]]:{{.*}} warning: the pointer outlives the temporary tensor
  negate<<<1, 32>>>(v);
}
float bothSides(Tensor t) {
  const float first = t.data_ptr<float>()[0];
// CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads device memory
  negate<<<1, 32>>>(t.data_ptr<float>());
  return first;
}
void converted(Tensor t, bool given) {
  float *v = nullptr;
  if (given) {
    Tensor copy = t.to(at::kFloat);
    v = copy.data_ptr<float>();
// CHECK: :[[@LINE-1]]:{{.*}} warning: the pointer outlives the tensor 'copy' that owns its memory
  }
  negate<<<1, 32>>>(v);
}

// The rest is right.
float either(Tensor t) {
  if (t.is_cuda()) { negate<<<1, 32>>>(t.data_ptr<float>()); return 0; }
  return t.data_ptr<float>()[0];
}
float copied(Tensor t) {
  TORCH_CHECK(t.is_cuda());
  t = t.cpu();
  return t.data_ptr<float>()[0];
}
void scaled(Tensor t) {
  Tensor product = at::zeros({}).mul(t);
  negate<<<1, 32>>>(product.data_ptr<float>());
  either(at::zeros({32}));
}
float zeroCopy(Tensor t) {
  TORCH_CHECK(t.is_pinned());
  negate<<<1, 32>>>(t.data_ptr<float>());
  cudaDeviceSynchronize();
  return t.data_ptr<float>()[0];
}
void pinned() {
  Tensor t = at::zeros({32}, at::TensorOptions().pinned_memory(true).device(at::kCPU));
  negate<<<1, 32>>>(t.data_ptr<float>());
}
void placed(at::TensorOptions options, bool gpu) {
  Tensor a = at::zeros({32}, options), b = at::zeros({32}, at::Device("cuda:1")), c = at::zeros({32});
  if (gpu) c = c.cuda();
  add<<<1, 32>>>(a.data_ptr<float>(), b.data_ptr<float>(), c.data_ptr<float>(), 32);
}
void kept(Tensor t, Tensor dense, std::vector<Tensor> &keep) {
  TORCH_CHECK(dense.is_contiguous());
  negate<<<1, 32>>>(t.contiguous().data_ptr<float>());
  float *same = dense.contiguous().data_ptr<float>(), *view = t.view({-1}).data_ptr<float>(), *saved;
  {
    Tensor copy = t.clone();
    saved = copy.data_ptr<float>();
    keep.push_back(copy);
  }
  add<<<1, 32>>>(same, view, saved, 32);
}

#define REQUIRE(t) do { TORCH_CHECK(t.is_contiguous()); AT_ASSERTM(t.is_cuda(), "no"); } while (0)
float asserted(Tensor t) {
  REQUIRE(t);
  return t.max().data_ptr<float>()[0];
// CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads device memory
}
float lastOf(Tensor t) {
  REQUIRE(t);
  return t.flatten()[-1].data_ptr<float>()[0];
// CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads device memory
}
float leastOf(Tensor t) {
  REQUIRE(t);
  return std::get<0>(t.sqrt().sort()).data_ptr<float>()[0];
// CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads device memory
}
float sortedOnHost(Tensor t) {
  REQUIRE(t);
  return std::get<0>(t.sort()).cpu()[0].data_ptr<float>()[0];
}
__global__ void clear(at::PackedTensorAccessor32<float, 1> v);
void readThenLaunched(Tensor t) {
  if (t.accessor<float, 1>()[0] == 0) return;
// CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads device memory
  auto v = t.packed_accessor32<float, 1>();
  clear<<<1, 32>>>(v);
}
void readOrLaunched(Tensor t, bool onGpu) {
  float *v = t.data_ptr<float>();
  if (onGpu) negate<<<1, 32>>>(v);
  else v[0] = -v[0];
}

// Each of these tensors is on the host when the host reads it.
void movedLater(Tensor x, Tensor scale) {
  TORCH_CHECK(scale.data_ptr<float>()[0] > 0);
  scale = scale.to(x.device());
  const float *factor = scale.data_ptr<float>();
  add<<<1, 32>>>(factor, factor, x.data_ptr<float>(), 1);
}
static void requirePinned(const Tensor &t) { TORCH_CHECK(t.is_pinned()); }
void pinnedByHelper(Tensor flag) {
  requirePinned(flag);
  float *v = flag.data_ptr<float>();
  v[0] = 0;
  negate<<<1, 32>>>(v);
}
float partOfTuple(Tensor t) {
  TORCH_CHECK(t.is_cuda());
  auto best = t.topk(4);
  std::get<0>(best) = std::get<0>(best).cpu();
  return std::get<0>(best).data_ptr<float>()[0];
}

float joined(Tensor t, Tensor other) {
  TORCH_CHECK(t.is_cuda());
  Tensor unknown = at::cat({other, other}), both = at::cat({at::zeros({1}, t.options()), other});
  return unknown.data_ptr<float>()[0] + both.data_ptr<float>()[0];
  // CHECK: :[[@LINE-1]]:41: warning: the host reads device memory
}

static float *pointerTo(const Tensor &t) { return t.data_ptr<float>(); }
float madeLikeAnother(Tensor t) {
  Tensor result = at::zeros({32}, t.options());
  negate<<<1, 32>>>(pointerTo(result));
  return result.accessor<float, 1>()[0];
// CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads device memory
}
float pinnedResult() {
  Tensor result = at::zeros({32}, at::TensorOptions().pinned_memory(true));
  negate<<<1, 32>>>(result.data_ptr<float>());
  cudaDeviceSynchronize();
  return result.data_ptr<float>()[0];
}
float pinnedInput(Tensor host) {
  TORCH_CHECK(host.is_pinned());
  Tensor dense = host.contiguous();
  negate<<<1, 32>>>(dense.data_ptr<float>());
  cudaDeviceSynchronize();
  return dense.data_ptr<float>()[0];
}
