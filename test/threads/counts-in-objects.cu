// Counts and grids that fields, globals and helpers hold.
// RUN: %tidy -checks='-*,cuda-grid-rounding,cuda-out-of-bounds,cuda-index-overflow,cuda-global-memory-race' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <algorithm>
#include <vector>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void mark(int *v, int n) {
  if (const int i = INDEX; i < n)
    v[i] = 1;
}

int given, fixed = 1 << 20;
void ofGlobal(int *v) { mark<<<given / 256, 256>>>(v, given); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
void ofMultiple(int *v) { mark<<<fixed / 256, 256>>>(v, fixed); }
void ofOther(int *v) { mark<<<given / 256, 256>>>(v, fixed); }
void ofVector(int *v, std::vector<int> &host) { mark<<<host.size() / 256, 256>>>(v, host.size()); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
void byShift(int *v, int n) { mark<<<(n >> 8), 256>>>(v, n); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
void byOtherShift(int *v, int n) { mark<<<((n + 255) >> 8), 256>>>(v, n); }

struct Mesh {
  int *cells;
  int count, whole = 4096;
  void plain(), tested(), aligned(), asStruct(), loose();
};
__global__ void ofMesh(Mesh m) {
  if (const int i = INDEX; i < m.count)
    m.cells[i] = 1;
}
void Mesh::plain() { mark<<<count / 256, 256>>>(cells, count); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
void Mesh::tested() {
  if (count % 256 == 0)
    mark<<<count / 256, 256>>>(cells, count);
}
void Mesh::aligned() { mark<<<whole / 256, 256>>>(cells, whole); }
void Mesh::asStruct() { ofMesh<<<count / 256, 256>>>(*this); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
void byPointer(Mesh *m) { ofMesh<<<m->count / 256, 256>>>(*m); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down

__global__ void looseMesh(Mesh m) {
  if (const int i = INDEX; i <= m.count)
    m.cells[i] = 1;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up
}
void Mesh::loose() { looseMesh<<<(count + 255) / 256, 256>>>(*this); }

dim3 roundedDown(int n, int block) { return dim3(n / block); }
void ofHelper(int *v, int n) { mark<<<roundedDown(n, 256), 256>>>(v, n); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
void ofSmallerDivisor(int *v, int n) { mark<<<roundedDown(n + 127, 128), 128>>>(v, n); }
dim3 again(int n) { return again(n + 1); }
void ofRecursion(int *v, int n) { mark<<<again(n), 256>>>(v, n); }

void capped(int *v, int n) {
  int blocks = (n + 255) / 256;
  if (blocks > 4096)
    blocks = 4096;
  mark<<<blocks, 256>>>(v, n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is capped
}

// Each way to round up leaves extra threads.
template <int Way> __global__ void first(int *v) { v[INDEX] = Way; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up
int divUp(int a, int b) { return a % b != 0 ? a / b + 1 : a / b; }
void byChoice(int *v, int n) { first<0><<<divUp(n, 256), 256>>>(v); }

__global__ void second(int *v) { v[INDEX] = 1; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up
void byStep(int *v, int n) {
  int blocks = n / 256;
  if (n % 256)
    ++blocks;
  second<<<blocks, 256>>>(v);
}

struct Config {
  dim3 grid, block;
};
Config configFor(int n) { return {dim3((n + 255) / 256), dim3(256)}; }
__global__ void third(int *v) { v[INDEX] = 1; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up
void byConfig(int *v, int n) {
  const Config c = configFor(n);
  third<<<c.grid, c.block>>>(v);
}

// Grids that follow the GPU's size, and not the data's.
__global__ void loop(int *v, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    v[i] = 0;
}
dim3 atMost(size_t n) { return dim3(std::min<size_t>((n + 255) / 256, 4096)); }
void small(int *v, size_t n, Mesh &gpu, int units) {
  loop<<<atMost(n), 256>>>(v, n);
  loop<<<gpu.count * 4, 256>>>(v, n);
  loop<<<given, 256>>>(v, n);
  loop<<<std::min<size_t>((n + 255) / 256, units * 8), 256>>>(v, n);
}

__global__ void rows(int *v, int width) {
  const size_t start = blockIdx.x * width;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this product of launch indices
  v[start] = 0;
}
void large(Mesh &m, int width) { rows<<<m.count, 1>>>(m.cells, width); }

__global__ void alone(float *sum, float *v) { *sum += v[threadIdx.x]; }
__global__ void perhaps(float *sum, float *v) { *sum += v[threadIdx.x]; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update
class Serial {
  const int one = 1, any = 1;

public:
  Serial() {}
  Serial(int threads) : any(threads) {}
  void run(float *sum, float *v) {
    alone<<<1, one>>>(sum, v);
    perhaps<<<1, any>>>(sum, v);
  }
};

// Helpers that each call the last twice.
#define TWICE(next, last) dim3 next(int n) { return dim3(last(n + 1).x + last(n * 2).x); }
#define FOUR(a, last) TWICE(a##1, last) TWICE(a##2, a##1) TWICE(a##3, a##2) TWICE(a, a##3)
FOUR(a, atMost) FOUR(b, a) FOUR(c, b) FOUR(d, c) FOUR(e, d) FOUR(f, e) FOUR(g, f) FOUR(h, g)
void deep(int *v, int n) { mark<<<h(n), 256>>>(v, n); }

// One result for each block is no padding.
size_t partialBytes(int n) { return (n + 255) / 256 * sizeof(float); }
