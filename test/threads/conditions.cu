// Conditions before a launch hide a fault only if they may rule it out.
// RUN: %tidy -checks='-*,cuda-out-of-bounds,cuda-uninitialized-memory,cuda-memory-space' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <assert.h>
#include <stdlib.h>
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void afterUsage(float *v) { v[INDEX] = 0; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write past the end of the memory at 'v'
int main(int argc, char **argv) {
  if (argc != 2)
    return 1;
  const int n = atoi(argv[1]);
  float *v;
  if (n < 16 || n > 1 << 24 || n % 4 != 0)
    return 1;
  cudaMalloc(&v, n * sizeof(float));
  afterUsage<<<(n + 255) / 256, 256>>>(v);
}

__global__ void reassigned(float *v, int n) {
  if (INDEX <= n)
    v[INDEX] = 0;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write past the end of the memory at 'v'
}
void byDefault(const char *given) {
  int n = 100;
  if (given)
    n = atoi(given);
  float *v;
  cudaMalloc(&v, n * sizeof(float));
  reassigned<<<(n + 255) / 256, 256>>>(v, n);
}

__global__ void volume(float *v) { v[INDEX] = 0; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up, and nothing keeps its extra threads from this write
void clear(int x, int y, int z) {
  float *v;
  cudaMalloc(&v, sizeof(float) * x * y * z);
  volume<<<(x * y * z + 255) / 256, 256>>>(v);
}

__global__ void oneSide(const float *in, float *out, int width, int height) {
  const int x = INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
  const float below = y + 1 < height && x < width ? in[(y + 1) * width + x] : 0;
  if (x < width)
    out[y * width + x] = 2 * below;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up, and nothing keeps its extra threads from this write
}
void shift(const float *in, float *out, int width, int height) {
  oneSide<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(in, out, width, height);
}

__global__ void whole(float *v) { v[INDEX] = 0; }
__global__ void guarded(float *v, int n) {
  if (INDEX < n)
    v[INDEX] = 0;
}
void byFlag(float *v, int n, bool isWhole) {
  if (isWhole)
    whole<<<(n + 255) / 256, 256>>>(v);
  else
    guarded<<<(n + 255) / 256, 256>>>(v, n);
}
void bySize(float *v, int n) {
  if (n == 4096)
    whole<<<(n + 255) / 256, 256>>>(v);
}
void padded(int x, int y, int z) {
  float *v;
  cudaMalloc(&v, sizeof(float) * (x * y * z + 255));
  whole<<<(x * y * z + 255) / 256, 256>>>(v);
}

__global__ void total(const float *v, float *sum) { atomicAdd(sum, v[threadIdx.x]); }
static void addUp(const float *v, float *sum) { total<<<1, 32>>>(v, sum); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the kernel adds to 'sum', which nothing has set
float fetch(const float *v, bool isWanted) {
  if (!isWanted)
    return 0;
  float *sum, result;
  cudaMalloc(&sum, sizeof(float));
  addUp(v, sum);
  cudaMemcpy(&result, sum, sizeof(float), cudaMemcpyDeviceToHost);
  return result;
}

static void unlessEmpty(float *v, int n) {
  if (n == 0)
    return;
  guarded<<<(n + 255) / 256, 256>>>(v, n);
}
void onHost(int n) {
  unlessEmpty(new float[n], n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [cuda-memory-space]
}

void testedWhereSet(float *v, const char *given) {
  int n = 512;
  if (given) {
    n = atoi(given);
    if (n % 256 != 0)
      abort();
  }
  whole<<<(n + 255) / 256, 256>>>(v);
}

__global__ void slices(float *v, int side, int count) {
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (z <= count)
    v[(z * side + threadIdx.y) * side + threadIdx.x] = 0;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up, and its extra threads get to this write
}
void stack(float *v, int count) { slices<<<dim3(1, 1, (count + 3) / 4), dim3(8, 8, 4)>>>(v, 8, count); }

void sweep(float *v, const char *given) {
  for (int n = 256; n < 1 << 20; n <<= 1)
    whole<<<(n + 255) / 256, 256>>>(v);
  int n = 1024;
  if (given)
    n = atoi(given) * 1024;
  whole<<<(n + 255) / 256, 256>>>(v);
}
static void inWholeBlocks(float *v, int n) { whole<<<(n + 255) / 256, 256>>>(v); }
void testedByCaller(float *v, int n) {
  if (n % 256 == 0)
    inWholeBlocks(v, n);
}
