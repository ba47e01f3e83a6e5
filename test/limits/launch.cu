// RUN: %check_tidy %s cuda-launch-limits %t --arch sm_20,sm_86 --no-compile
// RUN: %cuda_tidy --config={} --checks=-*,cuda-launch-limits --arch=sm_20,sm_86 %s -- %nvcc \
// RUN:   | FileCheck %s --check-prefix=CHECK-MESSAGES --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

#include <cstring>
__global__ void k(int n) {}
__global__ void __launch_bounds__(256) bounded() {}
struct Big { char bytes[4096]; };
__global__ void atLimit(Big) {}
__global__ void pastLimit(Big, char) {}
// CHECK-MESSAGES: :[[@LINE-1]]:17: warning: the kernel's parameters take 4097 bytes, over the limit of 4096 (on sm_20)

constexpr int Tile = 33;
template <int Threads> void byTemplate() {
  k<<<1, Threads>>>(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the block has 2048 threads, over the limit of 1024 (on sm_20, sm_86)
  if (Threads <= 1024) k<<<1, Threads>>>(0);
  if (Threads > 1024) return;
  k<<<1, Threads>>>(0);
}
template void byTemplate<1024>();
template void byTemplate<2048>();

void refused(int n, void **args) {
  dim3 square(Tile, Tile - 1);
  k<<<1, square>>>(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the block has 1056 threads
  k<<<1, dim3(1, 1, 65)>>>(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the block's z is 65, over the limit of 64
  k<<<1, dim3(2000, n)>>>(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the block has at least 2000 threads
  int total = 1 << 24, threads = 256;
  dim3 grid;
  grid.x = (total + threads - 1) / threads;
  k<<<grid, threads>>>(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the grid's x is 65536, over the limit of 65535 (on sm_20)
  k<<<100 / threads, threads>>>(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the grid's x is 0, so the launch is refused
  bounded<<<1, threads * 2>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the block has 512 threads and the kernel has launch bounds, over the limit of 256
  struct { dim3 block; } shape = {dim3(64, 32)};
  cudaLaunchKernel((void *)k, 1, shape.block, args, 0, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the block has 2048 threads
  cudaLaunchConfig_t config;
  memset(&config, 0, sizeof config);
  config.gridDim = dim3(1, 65536);
  config.blockDim = 32;
  cudaLaunchKernelEx(&config, k, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the grid's y is 65536
}

int divideUp(int a, int b) { return a % b ? a / b + 1 : a / b; }
void swapped(int n) {
  const int a = 128, b = (n + a - 1) / a;
  k<<<a, b>>>(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: grid and block look swapped
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: the number of blocks goes first
  k<<<dim3(16, 16), dim3(divideUp(n, 16), divideUp(n, 16))>>>(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: grid and block look swapped
}

void choose(int *threads);
void silent(int n, bool small) {
  k<<<dim3(65535, 65535), dim3(32, 32)>>>(n);
  bounded<<<1, 256>>>();
  int threads = 4096;
  if (small) threads = 64;
  k<<<1, threads>>>(n);
  int chosen = 0;
  choose(&chosen);
  k<<<1, chosen>>>(n);
  int halved = 4096;
  while (halved > 1024) halved /= 2;
  k<<<1, halved>>>(n);
  for (int blocks = 0; blocks < n; ++blocks)
    if (n) k<<<blocks, 32>>>(n);
  int captured = 0;
  [&] { captured = 32; }();
  k<<<1, captured>>>(n);
  dim3 block(64, 64);
  block.y = 4;
  k<<<1, block>>>(n);
  int size = 512;
  switch (size) {
  case 512: k<<<1, 512>>>(n); break;
  case 2048: k<<<1, 2048>>>(n); break;
  }
  // A fixed amount of work, split on purpose; and a block that is capped.
  k<<<64, 4096 / 64>>>(n);
  k<<<32, n < 32768 ? (n + 31) / 32 : 1024>>>(n);
}

void chosenCases() {
  int mode = 3;
  switch (mode) {
  case 1: k<<<1, 2048>>>(1); break;
  default: k<<<1, 2048>>>(2);
  // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: the block has 2048 threads
  }
  switch (mode) {
  default: k<<<1, 2048>>>(3); break;
  case 2 ... 4: k<<<1, 2048>>>(4);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: the block has 2048 threads
  }
}
