// A variable that one thread sets, and all use.
// RUN: %tidy -checks='-*,cuda-uninitialized-memory' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__global__ void normalise(float *v, const float *sums, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float scale;
  if (threadIdx.x == 0)
    scale = 1 / sums[blockIdx.x];
  __syncthreads();
  if (i < n)
    v[i] *= scale;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: each thread has its own 'scale', and most have not set it
    // CHECK: :[[@LINE-6]]:{{[0-9]+}}: note: only the thread that this picks sets it
}

__global__ void append(int *count, int *out) {
  int first;
  if (threadIdx.x % 32 != 0)
    out[0] = 0;
  else
    first = atomicAdd(count, 32);
  out[first + threadIdx.x % 32] = 1;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: each thread has its own 'first'
}

__global__ void rounds(const int *counts, float *v) {
  int count;
  if (!threadIdx.x)
    count = counts[blockIdx.x];
  for (int k = 0; k < count; ++k)
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: each thread has its own 'count'
    v[threadIdx.x] *= 2;
}

__global__ void counted(float *v) {
  int round;
  if (threadIdx.x == 0)
    round = 0;
  do {
    v[threadIdx.x] *= 2;
    if (threadIdx.x == 0) {
      ++round;
      if (v[0] > 1)
        v[0] = 1;
    }
  } while (round < 10);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: each thread has its own 'round'
}

__global__ void shuffled(int *count, int *out) {
  int first;
  if (threadIdx.x % 32 == 0)
    first = atomicAdd(count, 32);
  out[__shfl_sync(~0U, first, 0) + threadIdx.x % 32] = 1;
}

__global__ void sameThread(const float *in, float *out) {
  float x;
  if (threadIdx.x == 0)
    x = in[0];
  __syncthreads();
  if (threadIdx.x < 1)
    out[0] = x;
  out[1 + threadIdx.x] = threadIdx.x == 0 ? x : 0;
}

__global__ void others(const float *in, float *out) {
  float left;
  if (threadIdx.x == 0)
    left = 0;
  if (threadIdx.x > 0)
    left = in[threadIdx.x - 1];
  out[threadIdx.x] = left;
}

__global__ void flat(const float *in, float *out) {
  float x;
  if (threadIdx.y == 0)
    x = in[threadIdx.x];
  out[threadIdx.x] = x;
}
void run(const float *in, float *out) { flat<<<1, 32>>>(in, out); }
