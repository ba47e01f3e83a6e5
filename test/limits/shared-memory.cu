// RUN: %check_tidy %s cuda-shared-memory-limits %t --arch sm_80,sm_86 --no-compile
// RUN: %cuda_tidy --config={} --checks=-*,cuda-shared-memory-limits --arch=sm_80,sm_86 %s -- %nvcc \
// RUN:   | FileCheck %s --check-prefix=CHECK-MESSAGES --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

template <int N> __device__ float scratch(int i) {
  __shared__ float words[N];
  words[i] = i;
  return words[i ^ 1];
}
template <class T> __global__ void tiles(T *v) {
  // CHECK-MESSAGES: :[[@LINE-1]]:36: warning: the kernel has 65536 bytes of static shared memory, over the limit of 49152 (on sm_80, sm_86)
  __shared__ T tile[4096];
  tile[threadIdx.x] = scratch<8192>(0) + scratch<8192>(1);
  *v = tile[1];
}
template __global__ void tiles(float *);
template __global__ void tiles(double *);

template <bool Large> __global__ void either(float *v) {
  __shared__ float unused[16384];
  *v = Large ? scratch<16384>(0) : scratch<32>(0);
}
template __global__ void either<false>(float *);

template <int Tag> __global__ void dynamic(float *v, int n) {
  extern __shared__ char bytes[];
  float *tile = reinterpret_cast<float *>(bytes) + 1;
  int i = threadIdx.x;
  if (i < n) v[i] = tile[i];
}
__global__ void optional(float *v, bool staged) {
  extern __shared__ float tile[];
  if (staged) v[0] = tile[threadIdx.x];
}
__global__ void both(float *v) { *v = scratch<4096>(0); }

constexpr auto OptIn = cudaFuncAttributeMaxDynamicSharedMemorySize;
void launch(float *v, int n) {
  dynamic<0><<<1, 32>>>(v, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the kernel uses 'extern __shared__' memory, but the launch gives it no size
  optional<<<1, 32>>>(v, false);
  dynamic<0><<<1, 32, n>>>(v, n);
  dynamic<0><<<1, 32, 49152>>>(v, n);
  size_t bytes = 49152 + 1;
  dynamic<0><<<1, 32, bytes>>>(v, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the launch asks for 49153 bytes of dynamic shared memory with no opt-in, over the limit of 49152
  both<<<1, 32, 40000>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the launch asks for 40000 bytes of dynamic shared memory beside 16384 static with no opt-in

  cudaFuncSetAttribute(dynamic<1>, OptIn, 101376);
  dynamic<1><<<1, 32, 101376>>>(v, n);
  cudaFuncSetAttribute(dynamic<2>, OptIn, 101377);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the opt-in asks for 101377 bytes of dynamic shared memory, over the limit of 101376 (on sm_86)
  dynamic<2><<<1, 32, 101377>>>(v, n);
  cudaFuncSetAttribute(dynamic<3>, OptIn, 60000);
  dynamic<3><<<1, 32, 70000>>>(v, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} but the kernel has opted in to only 60000
  cudaFuncSetAttribute(dynamic<4>, OptIn, n);
  dynamic<4><<<1, 32, 70000>>>(v, n);
}

void byDevice(const cudaDeviceProp &device) {
  if (device.sharedMemPerBlockOptin >= 160000)
    cudaFuncSetAttribute(dynamic<5>, OptIn, 160000);
}

void byAnotherProperty(const cudaDeviceProp &device) {
  if (device.managedMemory)
    cudaFuncSetAttribute(dynamic<6>, OptIn, 160000);
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: {{.*}}160000{{.*}} (on sm_86)
}

__device__ void mark() {
  extern __shared__ int marks[];
  marks[0] = 1;
}
__global__ void marksAtLast(bool early) {
  if (early)
    mark();
  mark();
}
void withoutSize() { marksAtLast<<<1, 1>>>(false); }
// CHECK-MESSAGES: :[[@LINE-1]]:22: warning: the kernel uses 'extern __shared__' memory, but the launch gives it no size
