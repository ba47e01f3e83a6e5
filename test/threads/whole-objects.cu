// A struct that is copied from memory has a value, like a number.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-shared-memory-race,cuda-restrict-alias' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
struct Ray { float3 origin, direction; };
__global__ void oneSlot(const Ray *rays, float *depth) {
  __shared__ Ray ray;
  ray = rays[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: several threads store values of their own
  __syncthreads();
  depth[threadIdx.x] = ray.origin.y;
}
__global__ void oneForBlock(const Ray *rays, float *depth) {
  __shared__ Ray ray;
  ray = rays[blockIdx.x];
  __syncthreads();
  depth[threadIdx.x] = ray.origin.y;
}
__global__ void gather(float4 *__restrict__ to, const float4 *__restrict__ from, const int *order) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[order[i]];
}
void run(const Ray *rays, float *depth, float4 *points, const int *order) {
  oneSlot<<<1, 64>>>(rays, depth);
  oneForBlock<<<1, 64>>>(rays, depth);
  gather<<<4, 64>>>(points, points, order);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'to' and 'from' are given the same memory
}

__device__ void turn(float *__restrict__ out, const float *__restrict__ in) {
  out[0] = in[1];
  out[1] = -in[0];
}
__device__ void twice(float *__restrict__ out, const float *__restrict__ in) { *out = 2 * *in; }
__global__ void inHelpers(float *a, float *b) {
  turn(a, a);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'out' and 'in' are given the same memory
  turn(a, b);
  twice(a, a);
}
__global__ void madeInOneSlot(float *shade) {
  __shared__ float3 direction;
  direction = make_float3(threadIdx.x * 0.5f, 0, 1);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: several threads store values of their own
  shade[threadIdx.x] = direction.x;
}
__global__ void madeAlike(float *shade) {
  __shared__ float3 direction;
  direction = make_float3(blockIdx.x * 0.5f, 0, 1);
  __syncthreads();
  shade[threadIdx.x] = direction.x;
}
__device__ void spread(float *__restrict__ out, const float *__restrict__ in) {
  for (int k = 0; k < 4; ++k) out[k] = in[3 - k];
}
__device__ void lowerHalf(float *__restrict__ out, const float *__restrict__ in) {
  for (int k = 0; k < 4; ++k) out[k] = in[4 + k];
}
__global__ void inLoops(float *a) {
  spread(a, a);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'out' and 'in' are given the same memory
  lowerHalf(a, a);
}
__global__ void copy(float *__restrict__ to, const float *__restrict__ from, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[i];
}
void slide(float *v) {
  copy<<<4, 64>>>(v, v + 100, 200);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'to' and 'from' are given the same memory
  copy<<<4, 64>>>(v, v + 200, 200);
  madeInOneSlot<<<1, 64>>>(v), madeAlike<<<1, 64>>>(v);
}
