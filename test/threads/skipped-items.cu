// An index that is put together wrongly leaves items with no thread.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-grid-rounding' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:

__global__ void byGrid(float *v, int n) {
  const int i = blockIdx.x * gridDim.x + threadIdx.x;
  if (i < n)
// CHECK: :[[@LINE-1]]:7: warning: this index is not 'blockIdx * blockDim + threadIdx', so some items get no thread
// CHECK: note: no thread of this launch has the index 268
    v[i] = 1;
}
__global__ void squared(float *v, int n) {
  const int i = threadIdx.x + blockIdx.x * blockIdx.x;
  if (i >= n)
// CHECK: :[[@LINE-1]]:7: warning: this index
    return;
  v[i] = 1;
}
__global__ void swapped(float *v, int n) {
  const int i = blockIdx.x + blockDim.x * threadIdx.x;
  if (i < n)
// CHECK: :[[@LINE-1]]:7: warning: this index
    v[i] = 1;
}
__global__ void otherSide(float *v, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.x + threadIdx.y;
  if (x < width && y < height)
// CHECK: :[[@LINE-1]]:{{.*}} warning: this index
    v[y * width + x] = 1;
}

// The rest is right.
__global__ void square(float *v, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.x + threadIdx.y;
  if (x < width && y < height)
    v[y * width + x] = 1;
}
__global__ void interleaved(float *v, int n) {
  const int i = threadIdx.x * gridDim.x + blockIdx.x;
  if (i < n)
    v[i] = 1;
}
__global__ void severalRows(float *v, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.x + threadIdx.y;
  if (y < height)
    for (int k = 0; k < blockDim.x && y + k < height; k += blockDim.y)
      v[(y + k) * width + x] = 1;
}
__global__ void inBlock(float *v, int n) {
  const int i = threadIdx.x + blockDim.x * blockDim.y;
  if (i < 512)
    v[blockIdx.x * 512 + i] = 1;
}

void run(float *v, int n) {
  const int blocks = (n + 255) / 256;
  byGrid<<<blocks, 256>>>(v, n);
  squared<<<blocks, 256>>>(v, n);
  swapped<<<blocks, 256>>>(v, n);
  interleaved<<<blocks, 256>>>(v, n);
  inBlock<<<2, 256>>>(v, n);
}
void inTiles(float *v, int width, int height) {
  otherSide<<<dim3((width + 31) / 32, (height + 7) / 8), dim3(32, 8)>>>(v, width, height);
  square<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(v, width, height);
  severalRows<<<dim3((width + 31) / 32, (height + 31) / 32), dim3(32, 8)>>>(v, width, height);
}
