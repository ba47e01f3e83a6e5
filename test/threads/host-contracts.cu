// What the host makes sure of, away from the launch.
// RUN: %cuda_tidy --config={} --arch=sm_86 --checks='-*,cuda-divergent-barrier,cuda-out-of-bounds,cuda-index-overflow' %s -- \
// RUN:   | FileCheck %s --implicit-check-not='{{warn}}ing:'

#define REVERSE                                   \
  __shared__ float s[256];                        \
  const int i = blockIdx.x * 256 + threadIdx.x;   \
  if (i < n) {                                    \
    s[threadIdx.x] = v[i];                        \
    __syncthreads();                              \
    v[i] = s[255 - threadIdx.x];                  \
  }
__global__ void whole(float *v, int n) { REVERSE }
__global__ void masked(float *v, int n) { REVERSE }
__global__ void partial(float *v, int n) { REVERSE }
// CHECK: :[[@LINE-1]]:{{.*}} warning: barrier is not reached by all

static void start(float *v, int n) { whole<<<(n + 255) / 256, 256>>>(v, n); }
void testedByCaller(float *v, int n) {
  if (n % 256)
    return;
  start(v, n);
}
void testedByMask(float *v, int n) {
  if ((n & 511) == 0)
    masked<<<(n + 255) / 256, 256>>>(v, n);
}
void testedForLess(float *v, int n) {
  if (n % 4 != 0)
    return;
  partial<<<(n + 255) / 256, 256>>>(v, n);
}

__global__ void twice(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }
static void startTwice(float *v, int n) { twice<<<(n + 255) / 256, 256>>>(v); }
void paddedByCaller(int n) {
  float *v;
  const size_t bytes = (n + 255) / 256 * 256 * sizeof(float);
  cudaMalloc(&v, bytes);
  startTwice(v, n);
}

__global__ void hashed(const int *table, int *v) {
  const size_t hash = blockIdx.x * 1664525u;
  v[blockIdx.x] = table[hash >> 24];
}
__global__ void oddRows(int *v) {
  const size_t start = blockIdx.x * 50257;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this product of launch indices can wrap
  v[start] = 0;
}

__global__ void backwards(float *v, long n, int step, unsigned last) {
  const long i = last + blockIdx.x * step;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this product of launch indices can wrap
  // CHECK: note: no automatic fix: the sum may fall below 0
  if (i < n)
    v[i] = 0;
}
void startBackwards(float *v) { backwards<<<128, 1>>>(v, 100, -1, 99); }

// A grid that is rounded down has no thread past the count.
__global__ void mirror(float *v, int n) {
  __shared__ float s[256];
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) { s[threadIdx.x] = v[i]; __syncthreads(); v[i] = s[255 - threadIdx.x]; }
}
void wholeBlocks(float *v, int n) { mirror<<<n / 256, 256>>>(v, n); }

// These products are as small as their rows, their `int` or their launch.
__device__ void skip(unsigned long long steps);
__global__ void small(float *v, int halo, size_t n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y + halo, i = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t mirrored = 1 + (halo - row - 1) * 2;
  if (3 * i < n) skip(2 * i);
  v[mirrored] = 0;
}
__global__ void picked(float *v) { const size_t i = blockIdx.x * blockDim.x + threadIdx.x; v[i] = 0; }
void startWith(void (*kernel)(float *), float *v) { kernel<<<4, 256>>>(v); }
void pick(float *v) { startWith(picked, v); }

// To ask the runtime about a kernel is not to launch it.
// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[cuda-index-overflow]
__global__ void tuned(float *v, size_t n) { const size_t i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[i] = 0; }
void tune() { cudaFuncSetCacheConfig(tuned, cudaFuncCachePreferL1); }
