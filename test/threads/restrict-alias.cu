// One buffer for two parameters.
// RUN: %tidy -checks='-*,cuda-restrict-alias' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
// RUN: %tidy -checks='-*,cuda-restrict-alias' -config='{CheckOptions: {Strict: true}}' %s -- %cuda_flags \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__global__ void swap(const float *__restrict__ in, float *__restrict__ out) {
  out[threadIdx.x] = in[threadIdx.x ^ 1];
}
__global__ void twice(const float *__restrict__ in, float *__restrict__ out) {
  out[threadIdx.x] = 2 * in[threadIdx.x];
}
__global__ void add(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ out) {
  out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x ^ 1];
}

__global__ void odd(const float *__restrict__ in, float *__restrict__ out) {
  out[2 * threadIdx.x] = in[2 * threadIdx.x + 1];
}
__global__ void reread(const float *__restrict__ in, float *__restrict__ out) {
  out[threadIdx.x] = 0;
  out[threadIdx.x + 64] = in[threadIdx.x];
}
__global__ void staged(const float *__restrict__ in, float *__restrict__ out) {
  const float x = in[threadIdx.x ^ 1];
  __syncthreads();
  out[threadIdx.x] = x;
}

void run(float *v, float *w) {
  staged<<<1, 64>>>(v, v);
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: 'in' and 'out' are given the same memory
  swap<<<1, 64>>>(v, v);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'in' and 'out' are given the same memory, which '__restrict__' rules out
  swap<<<1, 64>>>(v, v + 64);
  odd<<<1, 64>>>(v, v);
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: 'in' and 'out' are given the same memory
  reread<<<1, 64>>>(v, v);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'in' and 'out' are given the same memory
  twice<<<1, 64>>>(v, v);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'in' and 'out' are given the same memory
  add<<<1, 64>>>(v, v, w);
}

__global__ void blend(const float *__restrict__ old, float *__restrict__ out, float beta) {
  out[threadIdx.x] = beta != 0 ? beta * old[threadIdx.x] : 1;
}
__global__ void copy(const float *__restrict__ in, float *__restrict__ out) {
  if (in != out)
    out[threadIdx.x] = in[threadIdx.x];
}
void turned_off(float *v) {
  blend<<<1, 64>>>(v, v, 0);
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: 'old' and 'out' are given the same memory
  copy<<<1, 64>>>(v, v);
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: 'in' and 'out' are given the same memory
}

__global__ void gather(float *__restrict__ to, const float *__restrict__ from, const int *order) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[order[i]];
}
void reorder(float *v, float *spare, const int *order) {
  gather<<<4, 64>>>(v, v, order);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'to' and 'from' are given the same memory
  gather<<<4, 64>>>(spare, v, order);
}
