// RUN: %check_tidy %s cuda-memory-space %t --arch sm_86 --prefix ,GPU --nvcc-flag=--extended-lambda
// RUN: %check_tidy %s cuda-memory-space %t --arch sm_86 --option PageableMemoryAccess=true --no-compile
#include "Inputs/must.h"
#include <memory>
#include <cstring>
#include <vector>

struct View { int size; float *data, *unused; };
struct Counter { int count; int get() const { return count; } };

void on_the_host() {
  Counter *dev, host;
  MUST(cudaMalloc(&dev, sizeof *dev));
  dev->count = 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host writes device memory
  host = *dev;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads device memory
  host.count = dev->get();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads device memory
  memset(dev, 0, sizeof *dev);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host writes device memory
  MUST(cudaMemcpy(&dev->count, &host.count, 4, cudaMemcpyHostToDevice));
}

__device__ void put(float *p, int i) { if (i < 8) p[i] = 0; }
__global__ void direct(float *p) { p[threadIdx.x] = 0; }
__global__ void indirect(float *p) { put(p + 1, threadIdx.x); }
__global__ void atomic(int *p) { atomicAdd(p, 1); }
__global__ void in_struct(View v) { v.data[0] = v.size; }
__global__ void only_keeps(float *p, float **out) { *out = p; }
__global__ void elsewhere(float *p);
__managed__ float managed[8];
static void run(float *p) { direct<<<1, 8>>>(p); }

template <class T> struct Unified : std::allocator<T> {
  template <class Other> struct rebind { using other = Unified<Other>; };
};
struct Shared {
  void *operator new(size_t bytes);
  float value;
};

void on_the_gpu(float *given, float **out) {
  float stack[8], *heap = new float[8], *registered = (float *)malloc(32);
  int total = 0;
  direct<<<1, 8>>>(stack);
  // CHECK-MESSAGES-GPU: :[[@LINE-1]]:{{[0-9]+}}: warning: argument 1 points to pageable host memory, which the kernel 'direct' cannot reach
  indirect<<<1, 8>>>(heap);
  // CHECK-MESSAGES-GPU: :[[@LINE-1]]:{{[0-9]+}}: warning: argument 1
  atomic<<<1, 8>>>(&total);
  // CHECK-MESSAGES-GPU: :[[@LINE-1]]:{{[0-9]+}}: warning: argument 1
  in_struct<<<1, 1>>>(View{8, heap, given});
  // CHECK-MESSAGES-GPU: :[[@LINE-1]]:{{[0-9]+}}: warning: argument 1
  run(heap);
  // CHECK-MESSAGES-GPU: :[[@LINE-1]]:{{[0-9]+}}: warning: argument 1
  MUST(cudaMemset(heap, 0, 32));
  // CHECK-MESSAGES-GPU: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemset' is given pageable host memory

  in_struct<<<1, 1>>>(View{8, given, heap});
  only_keeps<<<1, 1>>>(heap, out);
  elsewhere<<<1, 1>>>(heap);
  direct<<<1, 8>>>(managed);
  MUST(cudaHostRegister(registered, 32, cudaHostRegisterMapped));
  direct<<<1, 8>>>(registered);
  std::vector<float, Unified<float>> unified(8);
  direct<<<1, 8>>>(unified.data());
  direct<<<1, 1>>>(&(new Shared)->value);
}

template <class F> __global__ void each(F f) { f(threadIdx.x); }
struct Scaler {
  float gain;
  __host__ __device__ static float half(float x) { return x / 2; }
  __host__ __device__ float one() const { return 1; }
  void apply(float *v) {
    each<<<1, 8>>>([=] __device__(int i) { v[i] *= gain; });
    // CHECK-MESSAGES-GPU: :[[@LINE-1]]:{{[0-9]+}}: warning: the device lambda captures 'this', which points to host memory
    // CHECK-MESSAGES-GPU: note: capture a copy of the object
    auto both = [this, v] __host__ __device__(int i) { gain += v[i]; };
    // CHECK-MESSAGES-GPU: :[[@LINE-1]]:{{[0-9]+}}: warning: the device lambda
    // CHECK-MESSAGES-GPU: note: copy the members that it needs
    each<<<1, 8>>>(both);
    [=] __host__ __device__() { return gain; }();
    each<<<1, 8>>>([=] __device__(int i) { v[i] = half(one()); });
    each<<<1, 8>>>([*this, v] __device__(int i) { v[i] *= gain; });
  }
};
struct LivesInManagedMemory : Shared {
  void apply(float *v) {
    each<<<1, 8>>>([=] __device__(int i) { v[i] *= value; });
  }
};

__global__ void optional(float *log, bool wanted) { if (wanted) *log = 1; }
void more(float unused) {
  optional<<<1, 1>>>(&unused, false);
  auto owned = std::make_unique<float[]>(8);
  direct<<<1, 8>>>(owned.get());
  // CHECK-MESSAGES-GPU: :[[@LINE-1]]:3: warning: argument 1
}

void offloaded(int n) {
  float *dev;
  MUST(cudaMalloc(&dev, n * sizeof(float)));
#pragma acc parallel loop deviceptr(dev)
  for (int i = 0; i < n; ++i)
    dev[i] = 0;
}
void offloadedByOpenMp() {
  float *dev;
  MUST(cudaMalloc(&dev, sizeof(float)));
#pragma omp target is_device_ptr(dev)
  *dev = 0;
}
void onHostThreads() {
  float *dev;
  MUST(cudaMalloc(&dev, sizeof(float)));
#pragma omp parallel
  *dev = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host writes device memory
}

static __managed__
float managedAbove[8];
// This one is not managed.
static float plain[8];
void globals() {
  direct<<<1, 8>>>(managedAbove);
  direct<<<1, 8>>>(plain);
  // CHECK-MESSAGES-GPU: :[[@LINE-1]]:3: warning: argument 1
}
