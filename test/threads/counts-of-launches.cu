// Faults in how a launch and its kernel agree on their counts.
// RUN: %cuda_tidy --config={} --arch=sm_86 --checks='-*,cuda-grid-rounding,cuda-out-of-bounds,cuda-index-overflow' %s -- \
// RUN:   | FileCheck %s --implicit-check-not='{{warn}}ing:'
#include <cassert>

__global__ void matrix(float *v, unsigned rows, unsigned columns) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * columns)
    v[i] = 0;
}
void product(float *v, unsigned rows, unsigned columns) {
  matrix<<<columns * rows / 128, 128>>>(v, rows, columns);
  // CHECK: :[[@LINE-1]]:3: warning: the grid is rounded down
}
void wholeRows(float *v, unsigned rows) {
  matrix<<<256 * rows / 128, 128>>>(v, rows, 256);
}
void tested(float *v, unsigned rows, unsigned columns) {
  assert(columns % 128 == 0);
  matrix<<<columns * rows / 128, 128>>>(v, rows, columns);
}

__global__ void image(float *v, int width, int height) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < width && y < width)
    // CHECK: :[[@LINE-1]]:{{.*}} warning: this test bounds the index along y by 'width', which counts the other axis
    v[y * width + x] = 0;
}
__global__ void corner(float *v, int width, int height) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (y < height && x < width && y < width)
    v[y * width + x] = 0;
}
__global__ void twoOutputs(float *q, float *r, int width, int height) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < width && y <= height - 1)
    q[y * width + x] = 0;
  if (x < width && y < width)
    r[y * width + x] = 0;
}
__global__ void square(float *v, int width, int height) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < width && y < width)
    v[y * width + x] = 0;
}
void images(float *v, int width, int height) {
  const dim3 grid((width + 15) / 16, (height + 15) / 16);
  image<<<grid, dim3(16, 16)>>>(v, width, height);
  twoOutputs<<<grid, dim3(16, 16)>>>(v, v + 4096, width, height);
  corner<<<grid, dim3(16, 16)>>>(v, width, height);
}
void squares(float *v, int width, int height) {
  assert(width == height);
  square<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(v, width, height);
}

__global__ void wide(float *v, size_t n) {
  for (size_t i = threadIdx.x; i < n; i += blockDim.x)
    v[i] = 0;
}
void volumes(float *v, int nx, int ny, int nz, unsigned char channels, unsigned char side) {
  const size_t cells = nx * ny * nz;
  // CHECK: :[[@LINE-1]]:24: warning: this count is computed in 32 bits, though the kernel takes 64
  const size_t safe = size_t(nx) * ny * nz, area = nx * ny, small = channels * side * side;
  const size_t taps = nz * ny * nx;
  wide<<<1, 256>>>(v, taps);
  wide<<<cells / 4096 + 1, 256>>>(v, cells);
  wide<<<safe / 4096 + 1, 256>>>(v, safe);
  wide<<<area / 4096 + 1, 256>>>(v, area);
  wide<<<small / 4096 + 1, 256>>>(v, small);
}

__global__ void pairs(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[2 * i] = v[2 * i + 1] = 0;
}
void addsTooLittle(float *v, int n) {
  pairs<<<(n + 1) / 256, 256>>>(v, n);
  // CHECK: :[[@LINE-1]]:3: warning: the grid is rounded down
}
void addsEnough(float *v, int n) { pairs<<<(n + 255) / 256, 256>>>(v, n); }

__global__ void tally(const int *keys, int *bins) {
  const int key = keys[blockIdx.x * blockDim.x + threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded up, and nothing keeps its extra threads from this read
  atomicAdd(&bins[key], 1);
}
void tallyAll(const int *keys, int *bins, int n) { tally<<<(n + 255) / 256, 256>>>(keys, bins); }

__global__ void scatter(const int *keys, int *v) {
  const int key = keys[blockIdx.x * blockDim.x + threadIdx.x];
  if (key >= 0)
    v[key] = 1;
}
void paddedKeys(const int *keys, int *v, int n) { scatter<<<(n + 255) / 256, 256>>>(keys, v); }

struct Model {
  int layers, length, width, heads;
  float *cache, *weights;
};
void allocate(Model &m) { cudaMalloc(&m.cache, size_t(m.layers) * m.length * m.width * sizeof(float)); }
void forward(const Model &m) {
  for (int layer = 0; layer < m.layers; ++layer) {
    const int start = layer * m.length * m.width;
    // CHECK: :[[@LINE-1]]:23: warning: this offset is computed in 32 bits
    wide<<<1, 256>>>(m.cache + start, 1);
    wide<<<1, 256>>>(m.cache + layer * m.length * (m.width / m.heads), 1);
    // CHECK: :[[@LINE-1]]:32: warning: this offset is computed in 32 bits
    wide<<<1, 256>>>(m.weights + layer * m.heads * m.width, 1);
  }
}

__global__ void loadsVector(const float4 *v, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 own = __ldg(&v[i]);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded up, and its extra threads get to this read
  if (i < n)
    out[i] = own.x;
}
void vectors(const float4 *v, float *out, int n) { loadsVector<<<(n + 255) / 256, 256>>>(v, out, n); }
