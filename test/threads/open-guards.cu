// Guards that let the threads past the last item through.
// RUN: %tidy -checks='-*,cuda-out-of-bounds' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#define PLACE const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y

__global__ void both(float *v, int w, int h) {
  PLACE;
  if (x >= w && y >= h)
    // CHECK: :[[@LINE-1]]:7: warning: this test keeps out only the threads that are past both counts
    return;
  v[y * w + x] = 0;
}

__global__ void either(float *v, int w, int h) {
  PLACE;
  if (w > x || y < h)
    // CHECK: :[[@LINE-1]]:7: warning: this test keeps out only the threads that are past both counts
    v[y * w + x] = 0;
}

__global__ void deep(float *v, int w, int h, int d) {
  PLACE;
  if ((x >= w && y >= h) || blockIdx.z >= d)
    // CHECK: :[[@LINE-1]]:8: warning: this test keeps out only the threads that are past both counts
    return;
  v[(blockIdx.z * h + y) * w + x] = 0;
}

__global__ void redundant(float *v, int w, int h) {
  PLACE;
  if ((x >= w && y >= h) || x >= w || y >= h)
    return;
  v[y * w + x] = 0;
}

__global__ void right(float *v, int w, int h) {
  PLACE;
  if (x < w && y < h)
    v[y * w + x] = 0;
  if (x >= w || y >= h)
    return;
  v[y * w + x] += 1;
}

__global__ void border(float *v, float *row, int w, int h, int radius) {
  PLACE;
  if (x < 1 || y < 1)
    v[y * w + x] = 0;
  if (x < radius || y < w)
    v[y * (h + radius) + x] = 0;
  if (x < radius || y < radius)
    v[y * w + x] = 0;
  if (x >= w && y >= h)
    return;
  if (x < w && y < h)
    v[y * w + x] = 1;
}

__global__ void remainder(float *v, int columns) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, column = i % columns;
  if (column < columns)
    // CHECK: :[[@LINE-1]]:7: warning: this test bounds a remainder by its divisor
    v[i] = 0;
}

__global__ void alsoCounted(float *v, int rows, int columns, int used) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, column = i % columns;
  if (column < used)
    v[i] = 0;
  if (i / columns < rows)
    if (column < columns)
      v[i] = 1;
}

__global__ void upTo(float *v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i <= n; i += blockDim.x * gridDim.x)
    v[i] = 0;
  // CHECK: :[[@LINE-1]]:5: warning: write past the end of the memory at 'v'
}

__global__ void offsets(float *v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i <= n; i += blockDim.x * gridDim.x)
    v[i] = 0;
}

void run(int n) {
  float *exact, *longer;
  cudaMalloc(&exact, n * sizeof(float));
  cudaMalloc(&longer, (n + 1) * sizeof(float));
  upTo<<<64, 512>>>(exact, n);
  offsets<<<64, 512>>>(longer, n);
}

__global__ void split(float *v, int total, int width, int pitch) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > total)
    return;
  v[i / width * pitch + i % width] = 0;
  // CHECK: :[[@LINE-1]]:3: warning: the grid is rounded up, and its extra threads get to this write
}

void rows(float *v, int total, int width, int pitch) { split<<<(total + 255) / 256, 256>>>(v, total, width, pitch); }
