// Work on a tensor's data needs that tensor's device to be current.
//
// REQUIRES: torch
// RUN: %cuda_tidy --config='{CheckOptions: {ReportEach: true}}' --checks='-*,cuda-missing-device-guard' --arch=sm_86 %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// RUN: %cuda_tidy --config={} --checks='-*,cuda-missing-device-guard' --arch=sm_86 %s -- %torch_flags | grep 'few device guards'
#include "Inputs/torch.h"
#include <cub/device/device_reduce.cuh>

void bare(Tensor t) {
  negate<<<1, 32>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device, which need not be that of 't'
  negate<<<1, 32>>>(t.data_ptr<float>());
}
template <class T> __global__ void touch(T *v) { v[0] = 1; }
void dispatched(const Tensor &t) {
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "touch", [&] {
    touch<<<1, 1>>>(t.mutable_data_ptr<scalar_t>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device
  });
}
static void start(float *v) { negate<<<1, 32>>>(v); }
void byHelper(Tensor t) {
  start(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device
}
void byAlgorithm(Tensor t, void *work, size_t bytes) {
  float *v = t.data_ptr<float>();
  cub::DeviceReduce::Sum(work, bytes, v, v + 9, 9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device
}
void ofResult(const Tensor &t) {
  Tensor out = at::empty({32}, t.options().dtype(at::kFloat));
  negate<<<1, 32>>>(out.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device, which need not be that of 't'
}
void ended(Tensor t) {
  { c10::cuda::CUDAGuard guard(t.device()); }
  negate<<<1, 32>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device
}
void unnamed(Tensor t) {
  c10::cuda::CUDAGuard{t.device()};
  negate<<<1, 32>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device
}
void empty(Tensor t) {
  c10::cuda::OptionalCUDAGuard guard;
  negate<<<1, 32>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device
}
void late(Tensor t) {
  auto stream = getCurrentCUDAStream();
// CHECK: :[[@LINE-1]]:{{.*}} warning: the stream is taken before the device is set
  c10::cuda::CUDAGuard guard(t.device());
  negate<<<1, 32, 0, stream>>>(t.data_ptr<float>());
}
static void halfGuarded(const Tensor &t) {
  negate<<<1, 32>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device
}
void with(Tensor t) { c10::DeviceGuard guard(t.device()); halfGuarded(t); }
void without(Tensor t) { halfGuarded(t); }
__global__ void described(at::cuda::detail::TensorInfo<float, int> v) { v.data[0] = 0; }
void byInfo(Tensor t) {
  described<<<1, 1>>>(at::cuda::detail::getTensorInfo<float, int>(t));
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device, which need not be that of 't'
}
void startOnStream(float *v, cudaStream_t stream);
void lateForHelper(Tensor t) {
  auto stream = getCurrentCUDAStream().stream();
// CHECK: :[[@LINE-1]]:{{.*}} warning: the stream is taken before the device is set
  c10::cuda::CUDAGuard guard(t.device());
  startOnStream(t.data_ptr<float>(), stream);
}
void byPointer(Tensor *t) {
  negate<<<1, 32>>>(t->data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device
}
void mixed(Tensor lengths, Tensor t) {
  const int n = lengths.data_ptr<int>()[0];
  negate<<<1, n>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device, which need not be that of 't'
}

// The rest is right.
void guarded(Tensor t) {
  const c10::cuda::OptionalCUDAGuard guard(at::device_of(t));
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "touch", [&] { touch<<<1, 1>>>(t.data_ptr<scalar_t>()); });
}
void filledLater(Tensor t) {
  std::optional<c10::cuda::CUDAGuard> guard;
  if (t.is_cuda()) guard.emplace(t.device());
  negate<<<1, 32>>>(t.data_ptr<float>());
}
void set(Tensor t) {
  cudaSetDevice(t.get_device());
  negate<<<1, 32>>>(t.data_ptr<float>());
}
struct OnDevice { explicit OnDevice(int device) { cudaSetDevice(device); } };
void ownGuard(Tensor t) {
  OnDevice guard(t.get_device());
  negate<<<1, 32>>>(t.data_ptr<float>());
}
void tested(Tensor t) {
  TORCH_CHECK(t.get_device() == c10::cuda::current_device());
  negate<<<1, 32>>>(t.data_ptr<float>());
}
static void startOn(int device, float *v) { cudaSetDevice(device); negate<<<1, 32>>>(v); }
void setByHelper(Tensor t) { startOn(t.get_device(), t.data_ptr<float>()); }
static void inner(const Tensor &t) { negate<<<1, 32>>>(t.data_ptr<float>()); }
static void middle(const Tensor &t) { inner(t); }
void outer(Tensor t) { c10::cuda::CUDAGuard guard(t.device()); middle(t); }
template <class Work> void guarding(const Tensor &t, Work work) { c10::DeviceGuard guard(t.device()); work(); }
void deferred(Tensor t) {
  auto run = [&] { negate<<<1, 32>>>(t.data_ptr<float>()); };
  guarding(t, [&] { negate<<<1, 32>>>(t.data_ptr<float>()); });
  c10::cuda::CUDAGuard guard(t.device());
  run();
}
void moved(Tensor t, int device) {
  Tensor there = t.to(at::Device(at::kCUDA, device));
  negate<<<1, 32>>>(there.data_ptr<float>());
}
Tensor fresh() {
  Tensor out = at::empty({32}, at::kCUDA);
  negate<<<1, 32>>>(out.data_ptr<float>());
  return out;
}
static void count(float *v, int n) { if (n) count(v, n - 1); v[n] = 0; }
void onCpu(Tensor t) { count(t.data_ptr<float>(), 4); }
void namedDevice(Tensor t) {
  auto stream = getCurrentCUDAStream(t.get_device());
  c10::cuda::CUDAGuard guard(t.device());
  negate<<<1, 32, 0, stream>>>(t.data_ptr<float>());
}

void fixedDevice(Tensor t) {
  c10::cuda::CUDAGuard guard(0);
  // CHECK: :[[@LINE-1]]:30: warning: this device need not be that of 't'
  negate<<<1, 32>>>(t.data_ptr<float>());
}
void sameDevice(Tensor t) {
  cudaSetDevice(c10::cuda::current_device());
  // CHECK: :[[@LINE-1]]:17: warning: this device need not be that of 't'
  negate<<<1, 32>>>(t.data_ptr<float>());
}
void tiedToDevice(Tensor t) {
  TORCH_CHECK(t.get_device() == 0);
  c10::cuda::CUDAGuard guard(0);
  negate<<<1, 32>>>(t.data_ptr<float>());
}
void twoDevices(Tensor first, Tensor second) {
  cudaSetDevice(0);
  negate<<<1, 32>>>(first.data_ptr<float>());
  cudaSetDevice(1);
  negate<<<1, 32>>>(second.data_ptr<float>());
}
void tiedAsDevice(Tensor t) {
  TORCH_CHECK(at::Device(at::kCUDA, 0) == t.device());
  c10::cuda::CUDAGuard guard(0);
  negate<<<1, 32>>>(t.data_ptr<float>());
}
static void requireFirst(const Tensor &t) { TORCH_CHECK(t.get_device() < 1); }
void tiedByHelper(Tensor t) {
  requireFirst(t);
  c10::cuda::CUDAGuard guard(0);
  negate<<<1, 32>>>(t.data_ptr<float>());
}
void movedThere(Tensor t) {
  c10::cuda::CUDAGuard guard(0);
  Tensor moved = t.cuda();
  negate<<<1, 32>>>(moved.data_ptr<float>());
}
void onlyDevice(Tensor t) {
  TORCH_CHECK(c10::cuda::device_count() == 1);
  c10::cuda::CUDAGuard guard(0);
  negate<<<1, 32>>>(t.data_ptr<float>());
}

struct Restorer {
  int before;
  explicit Restorer(int device) { cudaGetDevice(&before), cudaSetDevice(device); }
  ~Restorer() { cudaSetDevice(before); }
};
void restorer(Tensor t) {
  Restorer guard(t.get_device());
  negate<<<1, 32>>>(t.data_ptr<float>());
}
void restorerWithNoName(Tensor t) {
  Restorer{t.get_device()};
  negate<<<1, 32>>>(t.data_ptr<float>());
  // CHECK: :[[@LINE-1]]:3: warning: this works on the current device
}

void madeTooEarly(Tensor t, int index) {
  const auto options = at::TensorOptions().dtype(at::kFloat).device(at::kCUDA);
  Tensor early = at::zeros({32}, options);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this tensor is made before the device is set
  Tensor alike = at::zeros({32}, t.options()), told = at::zeros({32}, options.device(at::kCUDA, index));
  c10::cuda::CUDAGuard guard(t.device());
  Tensor late = at::zeros({32}, options);
  add<<<1, 32>>>(t.data_ptr<float>(), early.data_ptr<float>(), late.data_ptr<float>(), 32);
  add<<<1, 32>>>(t.data_ptr<float>(), alike.data_ptr<float>(), told.data_ptr<float>(), 32);
}
void firstPlainTensor(const std::optional<Tensor> &bias, Tensor input, Tensor scratch) {
  add<<<1, 32>>>(bias->data_ptr<float>(), scratch.data_ptr<float>(), input.data_ptr<float>(), 32);
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device, which need not be that of 'input'
}
std::pair<at::TensorOptions, int> plan();
void fromBinding(Tensor t) {
  auto [options, count] = plan();
  Tensor early = at::zeros({count}, options.device(at::kCUDA));
  c10::cuda::CUDAGuard guard(t.device());
  add<<<1, 32>>>(t.data_ptr<float>(), t.data_ptr<float>(), early.data_ptr<float>(), 32);
}
static void unnamedInHelper(Tensor t) {
  c10::cuda::CUDAGuard(t.device());
  negate<<<1, 32>>>(t.data_ptr<float>());
// CHECK: :[[@LINE-1]]:{{.*}} warning: this works on the current device
// CHECK: :[[@LINE-3]]:3: note: this guard has no name, so it ends at once
}
void guardsHelper(Tensor t) {
  c10::cuda::CUDAGuard guard(t.device());
  unnamedInHelper(t);
}
