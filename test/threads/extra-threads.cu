// A grid that is rounded up, over memory whose size is not known.
// RUN: %tidy -checks='-*,cuda-out-of-bounds' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
// RUN: %tidy -checks='-*,cuda-out-of-bounds' -config='{CheckOptions: {Strict: true}}' %s -- %cuda_flags \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

#define INDEX const int i = blockIdx.x * blockDim.x + threadIdx.x

__global__ void none(float *v) {
  INDEX;
  v[i] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up, and nothing keeps its extra threads from this write
  // CHECK: note: assuming that the memory is not padded
}

__global__ void late(const float *in, float *out, int n) {
  INDEX;
  const float x = in[i];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up, and its extra threads get to this read
  // CHECK: note: this test guards other accesses
  if (i < n)
    out[i] = x;
}

__global__ void inclusive(float *v, int n) {
  INDEX;
  if (i > n)
    return;
  v[i] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up, and its extra threads get to this write
  // CHECK: note: this test lets the index equal the count
}

__global__ void captured(float *v) {
  INDEX;
  v[i] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up
}

__global__ void guarded(float *v, int n) {
  INDEX;
  if (i < n)
    v[i] = 0;
}

__global__ void clamped(const float *in, float *out, int n) {
  INDEX;
  const float x = in[min(i, n - 1)];
  if (i < n)
    out[i] = x;
}

__global__ void pads(const float *in, float *out, float *flags, int n) {
  INDEX;
  out[i] = i < n ? in[i] : 0;
  if (i >= n)
    flags[i] = 1;
}

__global__ void offsets(int *first, int rows) {
  INDEX;
  if (i <= rows)
    first[i] = i;
}

__global__ void aligned(float *v) {
  INDEX;
  v[i] = 0;
}

__global__ void longer(const float *in, float *out, int n) {
  INDEX;
  const float x = i < n + 2 ? in[i] : 0;
  if (i < n)
    out[i] = x;
}

__global__ void cleared(float *v, int n) {
  INDEX;
  v[i] = 0;
  if (i < n)
    v[i] = i;
}

__global__ void pitched(float *v, int pitch) {
  INDEX;
  v[blockIdx.y * pitch + i] = 0;
}

__global__ void summed(const float *v, float *sum) {
  INDEX;
  atomicAdd(sum, v[i]);
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up, and nothing keeps its extra threads from this read
}

__global__ void copied(const float *in, float *out) {
  INDEX;
  const float x = in[i];
  out[i] = x;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up, and nothing keeps its extra threads from this write
}

void unless_empty(float *v, int n, int threads) {
  if (n == 0)
    return;
  summed<<<(n + 255) / 256, 256>>>(v, v);
  copied<<<(n + 255) / 256, 256>>>(v, v);
}

void require_multiple(int n, int of) {
  if (n % of != 0)
    __builtin_abort();
}
void required(float *v, int n) {
  require_multiple(n, 256);
  aligned<<<(n + 255) / 256, 256>>>(v);
}

struct Tensor {
  long size(int) const;
  float *data() const;
};

void run(float *v, int *first, int n) {
  const int blocks = (n + 255) / 256;
  none<<<blocks, 256>>>(v);
  late<<<blocks, 256>>>(v, v, n);
  inclusive<<<blocks, 256>>>(v, n);
  guarded<<<blocks, 256>>>(v, n);
  clamped<<<blocks, 256>>>(v, v, n);
  pads<<<blocks, 256>>>(v, v, v, n);
  longer<<<blocks, 256>>>(v, v, n);
  cleared<<<blocks, 256>>>(v, n);
  pitched<<<blocks, 256>>>(v, blocks * 256);
}

void table(int *first, int rows) { offsets<<<(rows + 1 + 255) / 256, 256>>>(first, rows); }

void dispatch(const Tensor &t) {
  dim3 block(128), grid;
  grid.x = (t.size(0) + block.x - 1) / block.x;
  [&] { captured<<<grid, block>>>(t.data()); }();
}

void tested(float *v, int n) {
  if (n % 256 != 0)
    return;
  aligned<<<(n + 255) / 256, 256>>>(v);
}

// The reset of an input clears no padding.
__global__ void descend(float *weights, float *gradients, int n) {
  INDEX;
  if (i < n)
    weights[i] -= gradients[i];
  gradients[i] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up, and its extra threads get to this write
}
void step(float *weights, float *gradients, int n) { descend<<<(n + 255) / 256, 256>>>(weights, gradients, n); }

__global__ void spread(const float *rows, float *out, int height, int width, int copied) {
  INDEX;
  if (i > height * width) return;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test lets the index equal the number of elements
  const int row = i / width;
  if (i - row * width < copied) out[i] = rows[row];
}
__global__ void withEnd(const int *rows, int *starts, int height, int width) {
  INDEX;
  if (i > height * width) return;
  if (i % width == 0) starts[i / width] = i;
}

__global__ void byRow(float *sums, int rows, int columns) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(sums + i / columns, rows);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded up, and nothing keeps its extra threads from this write
}
void sumRows(float *sums, int rows, int columns) { byRow<<<(rows * columns + 255) / 256, 256>>>(sums, rows, columns); }
