// Wide accesses, against a neighbour or against the start of a shared array.
// RUN: %tidy -checks='-*,cuda-misaligned-access' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__global__ void neighbours(float *v) {
  *reinterpret_cast<float4 *>(v + threadIdx.x) = {};
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this access needs an address that is a multiple of 16
  // CHECK: note: thread 1 is 4 bytes from thread 0
}

__device__ void store2(float *p) { *reinterpret_cast<float2 *>(p) = {}; }
__global__ void header(float *v) {
  __shared__ __align__(16) float s[130];
  store2(s + 2 + 2 * threadIdx.x);
  store2(s + 1 + 2 * threadIdx.x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this access needs an address that is a multiple of 8
  // CHECK: note: thread 0 is 4 bytes from the start of the array
  *v = s[0];
}

// The pointer may start anywhere, and the test picks the threads that fit.
__global__ void fitting(float *v, int from) {
  *reinterpret_cast<float4 *>(v + 1 + 4 * threadIdx.x) = {};
  *reinterpret_cast<float4 *>(v + from + 4 * threadIdx.x) = {};
  if (threadIdx.x % 4 == 0)
    *reinterpret_cast<float4 *>(v + threadIdx.x) = {};
}

void run(float *v, int from) {
  neighbours<<<1, 64>>>(v);
  header<<<1, 64>>>(v);
  fitting<<<1, 64>>>(v, from);
}

__global__ void fours(float *v) { reinterpret_cast<float4 *>(v)[threadIdx.x] = {}; }
__global__ void foursIfAligned(float *v) {
  if (reinterpret_cast<size_t>(v) % 16 == 0)
    reinterpret_cast<float4 *>(v)[threadIdx.x] = {};
}
void behindGhosts() {
  float *v;
  cudaMalloc(&v, 4096);
  fours<<<1, 32>>>(v + 2);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v' is given an address 8 bytes into its allocation, but needs a multiple of 16
  fours<<<1, 32>>>(v + 4);
  foursIfAligned<<<1, 32>>>(v + 2);
}
