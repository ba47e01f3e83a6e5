// RUN: %check_tidy %s cuda-index-overflow %t --option Strict=true
#include <algorithm>
#include <cuda.h>
#include <cstdint>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void wraps(char *v, int width, int height, size_t n) {
  size_t i = threadIdx.x + blockIdx.x * blockDim.x;
  // CHECK-MESSAGES: :[[@LINE-1]]:28: warning: this product of launch indices can wrap in 32 bits before it is widened
  // CHECK-FIXES: size_t i = threadIdx.x + static_cast<size_t>(blockIdx.x) * blockDim.x;
  for (; i < n; i += gridDim.x * blockDim.x)
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: this product
    // CHECK-FIXES: i += static_cast<{{size_t|unsigned long}}>(gridDim.x) * blockDim.x)
    v[i] = 0;
  const int plane = blockIdx.z;
  int64_t start = plane * width * height;
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: this product
  // CHECK-FIXES: int64_t start = static_cast<int64_t>(plane) * width * height;
  auto block = (long long)((blockIdx.x + blockIdx.y * gridDim.x) * blockDim.x);
  // CHECK-MESSAGES: :[[@LINE-1]]:42: warning: this product
  // CHECK-FIXES: ((blockIdx.x + static_cast<long long>(blockIdx.y) * gridDim.x) * blockDim.x);
  v[start + block] = 0;
}

template <class T> __global__ void declined(char *v, int halo) {
  size_t inMacro = INDEX;
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: this product
  // CHECK-MESSAGES: note: no automatic fix:
  size_t shifted = threadIdx.x - halo + blockIdx.x * blockDim.x;
  // CHECK-MESSAGES: :[[@LINE-1]]:41: warning: this product
  // CHECK-MESSAGES: note: no automatic fix: an unsigned operand may stand for a negative number
  T generic = blockIdx.x * blockDim.x;
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning: this product
  // CHECK-MESSAGES: note: no automatic fix: the wide type is a template's argument
  v[inMacro + shifted + generic] = 0;
}
template __global__ void declined<int64_t>(char *, int);

__global__ void negative(size_t *v, int dy) {
  const unsigned left = threadIdx.x - 1;
  v[0] = blockIdx.x * blockDim.x + left;
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: this product
  // CHECK-MESSAGES: note: no automatic fix: an unsigned operand may stand for a negative number
  v[1] = blockIdx.x * blockDim.x + dy * blockDim.x;
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: this product
  // CHECK-MESSAGES: note: no automatic fix: an unsigned operand may stand for a negative number
  v[2] = (blockIdx.x - 1) * blockDim.x + blockDim.x;
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: this product
  // CHECK-MESSAGES: note: no automatic fix: an unsigned operand may stand for a negative number
}

__global__ void sound(char *v, int width, const int *rows) {
  const int narrow = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t bounded = blockIdx.y * blockDim.y + threadIdx.y * blockDim.x;
  const size_t doubled = blockIdx.x * 2;
  const size_t wide = size_t(blockIdx.x) * blockDim.x;
  const size_t hash = blockIdx.x * 2654435761u;
  v[0] = llmax(blockIdx.x * width, 1);
  int narrowed = blockIdx.x * blockDim.x * sizeof(float);
  narrowed += sizeof(float) * (gridDim.x * blockDim.x);
  v[narrow + bounded + doubled + wide + hash] = 0;
}

// A large odd factor is no hash where the product bounds a loop.
__global__ void bounded(char *v, size_t first, unsigned long long *seeds) {
  const size_t seed = blockIdx.x * 10007;
  *seeds = seed ^ seed >> 7;
  const size_t end = (blockIdx.x + 1) * 10007;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: this product of launch indices can wrap
  for (size_t i = first; i < end; ++i) v[i] = 0;
}

// What every launch of the file keeps in range is silent.
template <int> __global__ void clear(char *v) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] = 0;
}
__device__ size_t stride() { return gridDim.x * blockDim.x; }
__global__ void strided(char *v) { v[stride()] = 0; }
__global__ void narrowRows(char *v, int width) { v[size_t(blockIdx.x * width)] = 0; }
void smallGrids(char *v, size_t big, int n, int threads, const cudaDeviceProp &device) {
  clear<0><<<dim3(128, 4), 256>>>(v);
  clear<0><<<(n + 255) / 256, 256>>>(v);
  clear<0><<<n / threads + 1, threads>>>(v);
  clear<0><<<unsigned(ceil(n / 512.0)), 512>>>(v);
  size_t blocks = (big + 255) / 256;
  blocks = std::min(blocks, 65535ul);
  clear<0><<<blocks, 256>>>(v);
  int processors;
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  strided<<<32 * processors, threads>>>(v);
  int viaDriver;
  cuDeviceGetAttribute(&viaDriver, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0);
  strided<<<viaDriver, 256>>>(v);
  strided<<<8 * device.multiProcessorCount, 256>>>(v);
  narrowRows<<<1 << 20, 32>>>(v, 4096);
}

template <class T> T roundedUp(T count, T each) { return (count + each - 1) / each; }
__global__ void warpRows(char *v) { v[size_t(blockIdx.x * (blockDim.x / 32))] = 0; }
void occupying(char *v, int blocks = 0) {
  int threads = 256;
  if (blocks == 0)
    cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, clear<1>);
  clear<1><<<blocks, threads>>>(v);
}
void derivedGrids(char *v, size_t big, int n, int threads, const cudaDeviceProp &device) {
  occupying(v);
  occupying(v, 512);
  clear<1><<<roundedUp(n, 256), 256>>>(v);
  const int resident = device.maxThreadsPerMultiProcessor * device.multiProcessorCount / 512;
  clear<1><<<roundedUp(resident, n), 512>>>(v);
  size_t capped = (big + 255) / 256;
  if (capped > 65535)
    capped = 65535;
  clear<1><<<capped, 256>>>(v);
  clear<1><<<big / 256 > 4096 ? 4096 : big / 256, 256>>>(v);
  warpRows<<<n / (threads / 32), threads>>>(v);
  if (n > 0 && big < 1u << 31)
    clear<1><<<(big + 255) / 256, 256>>>(v);
  const size_t all = big * 3;
  if (!(all <= INT32_MAX / n))
    abort();
  clear<1><<<(all + 255) / 256, 256>>>(v);
}

struct Counter {
  __device__ Counter() : first(blockIdx.x * blockDim.x) {}
  size_t first;
};
__global__ void counted(char *v) { v[Counter().first] = 0; }
struct Runner {
  Runner(char *v, int blocks = 0, int threads = 0) {
    if (!blocks || !threads)
      cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, counted);
    dim3 grid(blocks, 1, 1);
    counted<<<grid, threads>>>(v);
  }
};
void constructed(char *v) { Runner{v}, Runner(v, 0, 0); }

void squares(char *v, size_t n, size_t side, size_t other) {
  const dim3 block(16, 16);
  clear<2><<<dim3((n + block.x - 1) / block.x, (n + block.y - 1) / block.y), block>>>(v);
  clear<2><<<dim3(roundedUp<size_t>(n, 16), roundedUp<size_t>(n, 16)), block>>>(v);
  clear<2><<<dim3(ceil(n / 16.0), ceil(n / 16.0)), block>>>(v);
  cudaMemset(v, 0, sizeof(char) * side * side);
  clear<2><<<(side + 255) / 256, 256>>>(v);
  cudaMemset(v, 0, other * 4 * other);
  clear<2><<<(other + 255) / 256, 256>>>(v);
}
__global__ void oblong(char *v) { v[size_t(blockIdx.x * 16)] = 0; }
// CHECK-MESSAGES: :[[@LINE-1]]:44: warning: this product
__global__ void perCell(char *v) { v[size_t(blockIdx.x * 256)] = 0; }
// CHECK-MESSAGES: :[[@LINE-1]]:45: warning: this product
void notSquare(char *v, size_t columns, size_t rows, size_t side) {
  cudaMemset(v, 0, columns * rows);
  oblong<<<dim3((columns + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(v);
  perCell<<<(side * side + 255) / 256, 256>>>(v);
}

__global__ void once(char *v) { v[size_t(blockIdx.x * blockDim.x)] = 0; }
// CHECK-MESSAGES: :[[@LINE-1]]:42: warning: this product
__global__ void perRow(char *v) { v[size_t(blockIdx.x * blockDim.x)] = 0; }
// CHECK-MESSAGES: :[[@LINE-1]]:44: warning: this product
__global__ void wideRows(char *v, int width) { v[size_t(blockIdx.x * width)] = 0; }
// CHECK-MESSAGES: :[[@LINE-1]]:57: warning: this product
__device__ size_t first() { return blockIdx.x * blockDim.x; }
// CHECK-MESSAGES: :[[@LINE-1]]:36: warning: this product
__global__ void launched(char *v) { v[first()] = 0; }
__global__ void notLaunched(char *v) { v[first()] = 0; }
template <int> __global__ void viaHelper(char *v) { v[size_t(blockIdx.x * 256)] = 0; }
// CHECK-MESSAGES: :[[@LINE-1]]:62: warning: this product
__global__ void grown(char *v) { v[size_t(blockIdx.x * 256)] = 0; }
// CHECK-MESSAGES: :[[@LINE-1]]:43: warning: this product
__global__ void passedOn(char *v) { v[size_t(blockIdx.x * 256)] = 0; }
// CHECK-MESSAGES: :[[@LINE-1]]:46: warning: this product
static void passOn(char *v, size_t blocks) { passedOn<<<blocks, 256>>>(v); }
void largeGrids(char *v, size_t big, int rows) {
  viaHelper<0><<<roundedUp<size_t>(big, 256), 256>>>(v);
  size_t blocks = 1;
  while (blocks * 256 < big)
    blocks *= 2;
  grown<<<blocks, 256>>>(v);
  passOn(v, 8);
  passOn(v, big / 256);
  once<<<128, 256>>>(v);
  if (big < 4096)
    return;
  once<<<(big + 255) / 256, 256>>>(v);
  perRow<<<rows, 256>>>(v);
  wideRows<<<(1 << 20) + 1, 32>>>(v, 4096);
  launched<<<1, 1>>>(v);
  if (big > 8192)
    abort();
}

dim3 gridFor(size_t items);
unsigned blocksFor(size_t items);
__global__ void sizedElsewhere(char *v) { v[size_t(blockIdx.x * 256)] = 0; }
__global__ void alsoSizedHere(char *v) { v[size_t(blockIdx.x * 256)] = 0; }
// CHECK-MESSAGES: :[[@LINE-1]]:51: warning: this product
__global__ void sizedByLibrary(char *v) { v[size_t(blockIdx.x * 256)] = 0; }
// CHECK-MESSAGES: :[[@LINE-1]]:52: warning: this product
void otherFiles(char *v, size_t big) {
  sizedElsewhere<<<gridFor(big), 256>>>(v);
  const dim3 grid = gridFor(big);
  sizedElsewhere<<<grid, 256>>>(v);
  sizedElsewhere<<<blocksFor(big), 256>>>(v);
  alsoSizedHere<<<grid, 256>>>(v);
  alsoSizedHere<<<big / 256, 256>>>(v);
  sizedByLibrary<<<ceil(big / 256.0), 256>>>(v);
}
