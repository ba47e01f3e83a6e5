// A count that the grid is rounded up from, and that the kernel never tests.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-out-of-bounds' --arch=sm_86 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

// The file pads a size, so a field's memory may be padded.
struct Image {
  float *data;
  void resize(int n) { cudaMalloc(&data, (n + 255) / 256 * 256 * sizeof(float)); }
  void run(int n, int width, int height);
};
dim3 chooseBlock();

__global__ void neverReads(float *v, int n) {
  v[X] = 0;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded up, and nothing keeps its extra threads from this write
}
// CHECK: note: the kernel never reads 'n'
__global__ void nextRow(float *v, int2 size) {
  if (Y < size.y) v[Y * size.x + X] = 0;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded up, and nothing keeps its extra threads from this write
}
// CHECK: note: they write into the next row of 'x' elements
__global__ void saysSo(float *v, [[maybe_unused]] int n) { v[X] = 0; }
__global__ void wholeBlocks(float *v, int n) { v[X] = 0; }
__global__ void ownPitch(float *v, int width, int pitch) { v[blockIdx.y * pitch + X] = width; }
__global__ void constantCount(float *v, int n) { v[X] = 0; }

void Image::run(int n, int width, int height) {
  neverReads<<<(n + 255) / 256, 256>>>(data, n);
  const dim3 block = chooseBlock();
  const int2 size{width, height};
  nextRow<<<dim3((size.x + block.x - 1) / block.x, (size.y + block.y - 1) / block.y), block>>>(data, size);
  saysSo<<<(n + 255) / 256, 256>>>(data, n);
  wholeBlocks<<<(n * 256 + 255) / 256, 256>>>(data, n);
  ownPitch<<<dim3((width + 255) / 256, height), 256>>>(data, width, (width + 255) / 256 * 256);
  const int fixed = 4096;
  constantCount<<<(fixed + 255) / 256, 256>>>(data, fixed);
}

__global__ void flatGuard(float *v, int width, int height) {
  const int at = Y * width + X;
  if (at < width * height)
    v[at] = X;
// CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded up, and nothing keeps its extra threads from this write
}
__global__ void guardsOnlyRead(float *v, const float *in, int width, int height) {
  if (Y >= height)
    return;
  float sum = 0;
  if (X + 1 < width)
    sum = in[Y * width + X + 1];
  v[Y * width + X] = sum;
// CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded up, and
}
__global__ void bothGuards(float *v, int width, int height) {
  if (X >= width)
    return;
  if (Y * width + X < width * height)
    v[Y * width + X] = X;
}
__global__ void sameValue(float *v, const float *in, int width, int height) {
  const int at = Y * width + X;
  if (at < width * height)
    v[at] = 2 * in[at];
}
__global__ void bySentinel(float *v, int width, int height) {
  int found = -1;
  if (X < width && Y < height)
    found = 1;
  if (found == -1)
    return;
  v[Y * width + X] = X;
}
__global__ void toEndOfRow(float *v, int width, int height) {
  if (Y < height && Y * width + X < (Y + 1) * width)
    v[Y * width + X] = X;
}
__global__ void byShift(float *v) { v[(blockIdx.x << 5) + threadIdx.x] = 0; }
// CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded up, and nothing keeps its extra threads from this write
void inTiles(float *v, const float *in, int width, int height) {
  const dim3 grid((width + 15) / 16, (height + 15) / 16), block(16, 16);
  flatGuard<<<grid, block>>>(v, width, height);
  guardsOnlyRead<<<grid, block>>>(v, in, width, height);
  sameValue<<<grid, block>>>(v, in, width, height);
  bySentinel<<<grid, block>>>(v, width, height);
  toEndOfRow<<<grid, block>>>(v, width, height);
  bothGuards<<<grid, block>>>(v, width, height);
}
void inWarps(float *v, int n) { byShift<<<(n + 31) / 32, 32>>>(v); }
__global__ void byDepth(float *v, int width, int size) {
  if (Y * width + X < size)
    v[Y * width + X] += 1;
// CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded up, and
}
__global__ void byWidth(float *v, int width, int size) {
  if (Y * width + X < size)
    v[Y * width + X] += 1;
}
void underConditions(float *v, int width, int height, int depth) {
  const dim3 grid((width + 15) / 16, (height + 15) / 16), block(16, 16);
  if (depth == 1)
    byDepth<<<grid, block>>>(v, width, width * height * depth);
  if (width == 64)
    byWidth<<<grid, block>>>(v, width, width * height);
}
__global__ void numbersThreads(float *v, int n) {
  const int i = Y * (gridDim.x * blockDim.x) + X;
  if (i < n)
    v[3 * n + i] += 1;
}
void inPlanes(float *v, int n) { numbersThreads<<<(n + 255) / 256, 256>>>(v, n); }
