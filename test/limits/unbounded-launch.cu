// Sides that grow with the data, and dynamic shared memory that is too small.
// RUN: %tidy -checks='-*,cuda-launch-limits,cuda-shared-memory-limits' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
// RUN: %tidy -checks='-*,cuda-launch-limits,cuda-shared-memory-limits' -config='{CheckOptions: {Strict: true}}' %s -- %cuda_flags \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <algorithm>

__global__ void work(float *v);

void sides(float *v, int rows, int heads, long outer, long inner) {
  work<<<dim3(1, rows), 64>>>(v);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing bounds the grid's y, which is refused above 65535
  // CHECK: note: its x is unused
  work<<<dim3(rows, heads), 64>>>(v);
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing bounds the grid's y
  work<<<dim3(1, std::min(rows, 65535)), 64>>>(v);
  if (rows <= 65535)
    work<<<dim3(1, rows), 64>>>(v);
  work<<<1, dim3(outer, inner)>>>(v);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the one block is as large as two extents of the data
}

template <class T> __global__ void stage(T *v) {
  extern __shared__ double bytes[];
  T *tile = reinterpret_cast<T *>(bytes);
  tile[threadIdx.x] = v[threadIdx.x];
}

void shared(float *v, double *w) {
  stage<<<1, 256, 256 * sizeof(float)>>>(v);
  stage<<<1, 256, 256 * sizeof(float)>>>(w);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the launch asks for 1024 bytes of dynamic shared memory, and the kernel uses more
  // CHECK: note: this reaches byte 1032
}

void any_block(double *w, int threads) {
  stage<<<1, threads, threads * sizeof(double)>>>(w);
  stage<<<1, threads, threads>>>(w);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the launch asks for 128 bytes of dynamic shared memory, and the kernel uses more
  // CHECK: note: assuming that the block has 128 threads
}

// A lambda sees the value that a variable has when it is made, if that stays.
void captured(float *v) {
  dim3 wide(64, 32), mended(64, 32), changed(64, 32);
  auto launch = [&] {
    work<<<1, wide>>>(v);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the block has 2048 threads
    work<<<1, mended>>>(v);
    changed.y = 1;
    work<<<1, changed>>>(v);
  };
  mended.y = 1;
  launch();
}

__global__ void overRow(float *v, int width) {
  for (int c = threadIdx.x; c < width; c += blockDim.x)
    v[blockIdx.x * width + c] = 0;
}
void asWideAsRow(float *v, int rows, int width) { overRow<<<rows, width>>>(v, width); }
// CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel loops over a count of any size, but a block that wide is refused
void atMostRow(float *v, int rows, int width) { overRow<<<rows, std::min(width, 1024)>>>(v, width); }
void atMostGpu(float *v, int rows, int width) {
  cudaDeviceProp gpu;
  cudaGetDeviceProperties(&gpu, 0);
  int most = gpu.maxThreadsPerBlock, lanes = gpu.warpSize;
  int warps = most / lanes;
  if (warps > width) {
    warps = width;
  }
  int threads = warps * lanes;
  overRow<<<rows, threads>>>(v, width);
}
void ofOwnWidth(float *v, int rows, int width, int threads) { overRow<<<rows, threads>>>(v, width); }

__global__ void each_plane(float *v, size_t planes) {
  for (size_t p = blockIdx.z; p < planes; p += gridDim.z)
    v[p] = 0;
}
void planes(float *v, size_t batch, size_t channels) {
  const size_t count = batch * channels;
  each_plane<<<dim3(2, 2, count), 64>>>(v, count);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the kernel loops over a count of any size, but the grid's z is refused above 65535
  each_plane<<<dim3(2, 2, std::min<size_t>(count, 65535)), 64>>>(v, count);
}

__global__ void addBias(float *v, long width) {
  for (long c = threadIdx.x; c < width; c += blockDim.x)
    v[blockIdx.x * width + c] += 1;
}
void wholeWarps(float *v, int rows, long width) {
  addBias<<<rows, (width + 31) / 32 * 32>>>(v, width);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the kernel loops over a count of any size
  addBias<<<rows, width < 1024 ? (width + 31) / 32 * 32 : 1024>>>(v, width);
}

// No image has 65535 tiles in one column.
void tiles(float *v, int height, int border) {
  int rows = (height + 31) / 32;
  if (border)
    rows = (height + 2 * border + 31) / 32;
  work<<<dim3(1, rows), 64>>>(v);
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing bounds the grid's y
}

__global__ void pointers(long rows, long columns) {}
void afterSpecialCase(const long *shape, bool isDense) {
  const long rows = shape[0], columns = shape[1];
  if (rows == 1 && columns == 1 && isDense) return;
  pointers<<<1, dim3(rows, columns)>>>(rows, columns);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the one block is as large as two extents
}
void whereItFits(const long *shape) {
  const long rows = shape[0], columns = shape[1];
  if (rows * columns > 1024) return;
  pointers<<<1, dim3(rows, columns)>>>(rows, columns);
}
