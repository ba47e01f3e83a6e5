// Arrays and allocations whose size a launch gives.
// RUN: %tidy -checks='-*,cuda-out-of-bounds' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
// RUN: %tidy -checks='-*,cuda-out-of-bounds' -config='{CheckOptions: {Strict: true}}' %s -- %cuda_flags \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <stdlib.h>

__global__ void tile(const float *in, float *out) {
  __shared__ float s[128];
  s[threadIdx.x] = in[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write past the end of 's'
  // CHECK: note: thread 128 of block 0 writes element 128 of 128
  __syncthreads();
  out[threadIdx.x] = s[0];
}

__global__ void halo(const float *in, float *out) {
  __shared__ float s[64];
  s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = s[(int)threadIdx.x - 1];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read before the start of 's'
}

__global__ void local(float *out) {
  float four[4];
  for (int k = 0; k <= 4; ++k)
    four[k] = k;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write past the end of 'four'
  *out = four[threadIdx.x % 4];
}

__constant__ float weights[9];
__global__ void constant(float *out) {
  out[threadIdx.x] = weights[threadIdx.x % 10];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read past the end of 'weights'
}

__global__ void arm(float *out, int mode) {
  __shared__ float s[64];
  if (mode == 3)
    s[2 * threadIdx.x] = 0;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write past the end of 's'
    // CHECK: note: assuming that 'mode' is 3
  __syncthreads();
  *out = s[0];
}

// The count may be kept within the array.
__global__ void bounded(float *out, int n) {
  __shared__ float s[16];
  if (threadIdx.x < n)
    s[threadIdx.x] = 0;
  __syncthreads();
  *out = s[0];
}

void arrays(float *v, int n) {
  tile<<<1, 256>>>(v, v);
  halo<<<1, 64>>>(v, v);
  local<<<1, 32>>>(v);
  constant<<<1, 32>>>(v);
  arm<<<1, 64>>>(v, n);
  bounded<<<1, 64>>>(v, n);
}

__global__ void difference(const float *in, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i + 1] - in[i];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read past the end of the memory at 'in'
    // CHECK: note: thread 231 of block 3 reads element 1000 of 1000
    // CHECK: note: this launch has a grid of 4 and a block of 256
    // CHECK: note: assuming that each count behind the grid is 1000
}

__global__ void fits(const float *in, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i + 1] - in[i];
}

__global__ void whole(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

// The count is also behind the grid, but may be one that fits.
__global__ void capacity(float *v, int size) {
  __shared__ float s[512];
  s[threadIdx.x + size] = v[size];
}
void scan(int size) {
  float *v;
  cudaMalloc(&v, 512);
  capacity<<<(size + 255) / 256, 256>>>(v, size);
}

// The callers in sight do not take this branch, and the flag picks the block.
template <int Side> __global__ void square(float *v, bool is_small) {
  __shared__ float s[Side], small[8];
  s[threadIdx.x] = v[0];
  if (is_small)
    small[threadIdx.x] = v[0];
}
static void pick(float *v, int side, bool is_small) {
  if (side == 16)
    square<16><<<1, side>>>(v, false);
  if (!is_small)
    square<64><<<1, 64>>>(v, is_small);
}
void picks(float *v, bool is_small) { pick(v, 32, is_small); }

__global__ void by_grid(float *v, int n) {
  __shared__ float s[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    s[i] = v[i];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write past the end of 's'
}
void tiles(float *v, int n) { by_grid<<<(n + 255) / 256, 256>>>(v, n); }

// No launch is needed for the first thread.
__global__ void unlaunched(float *v) {
  __shared__ float s[32];
  s[blockDim.x - 2] = 0;
  float two[2];
  for (int k = 0; k < 3; ++k)
    two[k] = v[k];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write past the end of 'two'
}

// The tests grow too deep to follow, which once crashed the check.
#define TEN(x) x x x x x x x x x x
__global__ void deep(float *v) {
  float most = 0;
  TEN(TEN(TEN(if (v[1] > most) most = v[1] + most;)))
  *v = most;
}

void allocations(int n) {
  float *in, *longer, *out, *padded;
  const int blocks = (n + 255) / 256;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&longer, (n + 1) * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMalloc(&padded, blocks * 256 * sizeof(float));
  difference<<<blocks, 256>>>(in, out, n);
  fits<<<blocks, 256>>>(longer, out, n);
  whole<<<blocks, 256>>>(padded);
  // A grid that is rounded down says that n is a multiple of the block.
  whole<<<n / 256, 256>>>(out);
}

__global__ void any_grid(float *v, int n) {
  v[blockIdx.x * blockDim.x + threadIdx.x] = n;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing keeps this index within the memory at 'v'
  // CHECK: note: this grid does not depend on the size of the memory
}
__global__ void given_grid(float *v, int n) {
  v[blockIdx.x] = n;
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing keeps this index within the memory at 'v'
}
__global__ void tested_grid(float *v, int n) { v[blockIdx.x] = n; }
void untied(char **argv, int n, int given, int tested, int *most) {
  float *v;
  *most = n > 8 ? n : *most;
  cudaMalloc(&v, n * sizeof(float));
  const int blocks = atoi(argv[1]);
  if (blocks < 1)
    return;
  any_grid<<<blocks, 32>>>(v, n);
  given_grid<<<given, 1>>>(v, n);
  if (tested <= n)
    tested_grid<<<tested, 1>>>(v, n);
}

__global__ void columns(float *v, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x > width)
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test lets the index equal the length of a row
    return;
  for (int y = 0; y < height; ++y)
    v[y * width + x] = 0;
}

__global__ void one_more(const float *in, float *out, int rows, int columns) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i <= rows * columns; i += gridDim.x * blockDim.x)
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test lets the index equal the number of elements
    out[i] = in[i];
}

__global__ void offsets(const int *sizes, int *starts, int rows, int columns) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > rows * columns)
    return;
  starts[i] = i < rows * columns ? sizes[i] : 0;
}

__global__ void ragged(const int *lengths, float *out) {
  __shared__ float row[64];
  if (blockIdx.x < lengths[blockIdx.y]) {
    row[threadIdx.x] = 1;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write past the end of 'row'
    __syncthreads();
    out[threadIdx.x] = row[0];
  }
}
void run_ragged(const int *lengths, float *out, int n) { ragged<<<dim3(n, 4), 128>>>(lengths, out); }

struct Image { float *pixels; int width, height; };
template <int Margin> __global__ void below(Image in, float *out) {
  const int x = threadIdx.x, y = blockIdx.x;
  if (x < in.width && y < in.height - Margin)
    out[y * in.width + x] = in.pixels[(y + 1) * in.width + x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read past the end of the memory at 'in'
}
__global__ void belowIfAny(Image in, float *out) {
  const int x = threadIdx.x, y = blockIdx.x;
  if (x < in.width && y < in.height - 1)
    out[y * in.width + x] = in.pixels[(y + 1) * in.width + x];
}
void ofImage(float *out, int height) {
  Image in;
  in.width = 64;
  in.height = height;
  cudaMalloc(&in.pixels, sizeof(float) * in.width * in.height);
  below<0><<<height, 64>>>(in, out);
  belowIfAny<<<height, 64>>>(in, out);
}

__constant__ float taps[8];
__global__ void filtered(float *out, int n, int radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  for (int k = -radius; k <= radius; ++k)
    out[i] += taps[k + radius];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read past the end of 'taps'
}
void filter(float *out, int n) { filtered<<<(n + 255) / 256, 256>>>(out, n, 4); }

// With no launch, some thread still passes a test of its index in the grid.
__constant__ float fit[6];
__global__ void horner(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int p = 6; p >= 0; --p)
      v[i] = v[i] * 2 + fit[p];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read past the end of 'fit'
  if (i < 6)
    v[i] += fit[i];
}
template <int Cells> __global__ void window(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 2 || i >= n - 2)
    return;
  float near[Cells];
  for (int d = -2; d <= 2; ++d)
    near[d + 2] = v[i + d];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write past the end of 'near'
  v[n + i] = near[i % Cells];
}
template __global__ void window<3>(float *, int);
template __global__ void window<5>(float *, int);

// A loop over the grid reaches its bound, whatever the grid is.
template <int> __global__ void rowEnds(int *ends, int rows) {
  for (int r = blockIdx.x * blockDim.x + threadIdx.x; r < rows; r += gridDim.x * blockDim.x)
    ends[r + 1] = r;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write past the end of the memory at 'ends'
  // CHECK: note: assuming that 'rows' is 256
}
__global__ void allRowEnds(int *ends, int rows) {
  for (int r = blockIdx.x * blockDim.x + threadIdx.x; r < rows; r += gridDim.x * blockDim.x)
    ends[r + 1] = r;
}
void sparse(int rows, int blocks) {
  int *few, *enough;
  cudaMalloc(&few, rows * sizeof(int));
  cudaMalloc(&enough, (rows + 1) * sizeof(int));
  rowEnds<0><<<blocks, 256>>>(few, rows);
  allRowEnds<<<64, 256>>>(enough, rows);
}

// How far these go rests on the thread, or on a count that 3 divides.
__constant__ int sizes[8];
__global__ void offsets(int *v, int groups) {
  const int g = blockIdx.x * blockDim.x + threadIdx.x;
  if (g >= groups)
    return;
  for (int j = 0; j < g; ++j)
    v[g] += sizes[j];
}
__global__ void thirds(float *lengths, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&lengths[i / 3], 1);
}
void ofTriples(int n) {
  float *lengths;
  cudaMalloc(&lengths, n / 3 * sizeof(float));
  thirds<<<64, 256>>>(lengths, n);
}
