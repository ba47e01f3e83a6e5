// The GPU accepts each limit in the table, and refuses one more.
// REQUIRES: gpu
// RUN: %nvcc -arch=sm_75 -I%root/checks %s -o %t && %t | FileCheck %s
// CHECK: {{[0-9][0-9]}} passed, 0 failed

#include <cstdio>

static int passed, failed;
static void expect(bool accepted, cudaError_t status, const char *what, size_t x, size_t y, size_t z) {
  cudaGetLastError();
  const bool isRight = accepted == (status == cudaSuccess);
  ++(isRight ? passed : failed);
  if (!isRight) printf("%s %zux%zux%zu: %s\n", what, x, y, z, cudaGetErrorName(status));
}

__global__ void nothing() {}
static void launch(bool accepted, dim3 grid, dim3 block, size_t shared = 0) {
  nothing<<<grid, block, shared>>>();
  expect(accepted, cudaGetLastError(), "launch", grid.x * block.x, grid.y * block.y, shared);
}

enum Kind { Line, Plane, Volume, LayeredLine, LayeredPlane, Cubemap, LayeredCubemap };
static void allocate(bool accepted, Kind kind, size_t x, size_t y, size_t z) {
  const unsigned flags[] = {0, 0, 0, 1, 1, 4, 5};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<char>();
  cudaArray_t array = nullptr;
  expect(accepted, cudaMalloc3DArray(&array, &format, make_cudaExtent(x, y, z), flags[kind]), "array", x, y, z);
  cudaFreeArray(array);
}

// One side at a time, since a whole envelope fits in no card's memory.
static void texture(Kind kind, size_t x, size_t y, size_t z) {
  const bool isCube = kind >= Cubemap, isTall = kind == Volume && z > x;
  const size_t smallY = y ? 4 : 0, smallZ = isCube ? 6 : z ? 4 : 0;
  for (size_t more = 0; more < 2; ++more) {
    // A side counts for the tall envelope only past the depth of the other.
    const size_t depth = isTall ? z / 2 + 1 : smallZ;
    allocate(!more, kind, x + more, isCube ? x + more : smallY, depth);
    if (y && !isCube) allocate(!more, kind, 4, y + more, depth);
    if (z && kind != Cubemap && (kind != Volume || isTall))
      allocate(!more, kind, 4, smallY, z + more * (isCube ? 6 : 1));
    if (kind == Volume && !isTall) allocate(!more, kind, x / 2 + 1, 4, z + more);
  }
}

int main() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  const int cc = device.major * 10 + device.minor;
  unsigned threads = 0, plain = 0, optIn = 0;
  dim3 block, grid;
#define LAUNCH(From, Threads, BX, BY, BZ, GX, GY, GZ, Parameters) \
  if (cc >= From) threads = Threads, block = dim3(BX, BY, BZ), grid = dim3(GX, GY, GZ);
#define SHARED(From, Plain, OptIn) if (cc >= From) plain = Plain, optIn = OptIn;
#define TEXTURE(From, To, ...) if (From <= cc && cc <= To) texture(__VA_ARGS__);
#include "arch/Limits.def"

  for (unsigned more = 0; more < 2; ++more) {
    launch(!more, 1, dim3(threads / 2 + more, 2));
    launch(!more, 1, dim3(block.x + more));
    launch(!more, 1, dim3(1, block.y + more));
    launch(!more, 1, dim3(1, 1, block.z + more));
    launch(!more, dim3(grid.x + more), 1);
    launch(!more, dim3(1, grid.y + more), 1);
    launch(!more, dim3(1, 1, grid.z + more), 1);
    launch(!more, 1, 1, plain + more);
  }
  launch(false, 0, 1);
  for (unsigned more = 0; more < 2; ++more) {
    expect(!more, cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, optIn + more),
           "opt-in", optIn + more, 0, 0);
    launch(!more, 1, 1, optIn + more);
  }
  expect(true, cudaDeviceSynchronize(), "all", 0, 0, 0);
  printf("%s: %d passed, %d failed\n", device.name, passed, failed);
}
