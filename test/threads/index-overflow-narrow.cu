// Products that stay in 32 bits.
// RUN: %tidy -checks='-*,cuda-index-overflow' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
// RUN: %tidy -checks='-*,cuda-index-overflow' -config='{CheckOptions: {Strict: true}}' %s -- %cuda_flags \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <stdint.h>

__global__ void share(int *first, int total) {
  first[0] = blockIdx.x * total / gridDim.x;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this product can wrap in 32 bits before it is divided
  first[1] = int64_t(blockIdx.x) * total / gridDim.x;
}

__global__ void cut(float *v, int stride) {
  v[blockIdx.x * stride] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this offset is computed in 32 bits, and can wrap
}

__global__ void plain(float *v, int stride) {
  v[blockIdx.x * stride] = 0;
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: this offset is computed in 32 bits, and can wrap
}

__global__ void small(float *v, int stride) { v[blockIdx.x * stride] = 0; }

void launches(float *v, int64_t rows, int64_t stride, int count, int width) {
  cut<<<rows, 1>>>(v, stride);
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: this 64-bit value is cut to 32 bits
  plain<<<count, 1>>>(v, width);
  small<<<64, 1>>>(v, 4096);
}

void sizes(float **p, int atoms, int steps, int interval, int rows, int width) {
  const int samples = atoms * steps / interval;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this product can wrap in 32 bits before it is divided
  cudaMalloc(p, sizeof(float) * samples);
  cudaMalloc(p, atoms * interval * sizeof(float));
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: this size of an allocation is computed in 32 bits
  cudaMalloc(p, rows * width * sizeof(float));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this size of an allocation is computed in 32 bits
  cudaMalloc(p, size_t(rows) * width * sizeof(float));
  cudaMalloc(p, sizeof(float) * atoms * steps);
}

__global__ void hugeRows(float *v, int width) { v[blockIdx.x * width + threadIdx.x] = 0; }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this offset is computed in 32 bits, and can wrap
__global__ void largeRows(float *v, int width) { v[blockIdx.x * width + threadIdx.x] = 0; }
void byConstants(float *v) {
  hugeRows<<<65536, 256>>>(v, 128000);
  largeRows<<<65536, 256>>>(v, 32000);
}

__global__ void someRows(float *v, int width, int rows) {
  if (blockIdx.x < rows)
    v[blockIdx.x * width] = 0;
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: this offset is computed in 32 bits
}
void guarded(float *v) { someRows<<<65536, 1>>>(v, 128000, 1000); }

struct Extent { int nx, ny, nz; };
static size_t cellsOf(const Extent &e) { return e.nx * e.ny * e.nz; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this size of an allocation is computed in 32 bits
static size_t allCellsOf(const Extent &e) { return size_t(e.nx) * e.ny * e.nz; }
void makeFields(double **a, double **b, const Extent &e) {
  cudaMalloc(a, cellsOf(e) * sizeof(double));
  cudaMalloc(b, allCellsOf(e) * sizeof(double));
}
