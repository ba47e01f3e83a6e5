// Grids that leave the last items without a thread.
// RUN: %tidy -checks='-*,cuda-grid-rounding' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <algorithm>
#include <math.h>

__global__ void mark(int *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = 1;
}

__global__ void strided(int *v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    v[i] = 1;
}

void run(int *v, int n) {
  mark<<<ceil(n / 256), 256>>>(v, n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the division is done in integers
  mark<<<ceil(n / 256.0), 256>>>(v, n);
  mark<<<ceil((n + 255) / 256), 256>>>(v, n);
  mark<<<1024 / 256, 256>>>(v, 1024);
  // A second launch may cover the rest.
  mark<<<n / 256, 256>>>(v, n);
  strided<<<ceil(n / 256), 256>>>(v, n);
}

void known(int *v) {
  const int items = 1000;
  mark<<<items / 256, 256>>>(v, items);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is too small, so 232 of 1000 items get no thread
}

void narrower(int *v, int n) {
  mark<<<(n + 255) / 256, 128>>>(v, n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is too small, so 488 of 1000 items get no thread
  // CHECK: note: assuming that each count behind the grid is 1000
}

void with_rest(int *v) {
  mark<<<1000 / 256, 256>>>(v, 1000);
  mark<<<1, 256>>>(v + 768, 232);
}

void tested(int *v, int n) {
  if (n % 256 == 0)
    mark<<<ceil(n / 256), 256>>>(v, n);
}

static int blocksFor(int n) { return ceil(n / 256); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the division is done in integers
void inHelper(int *v, int n) { mark<<<blocksFor(n), 256>>>(v, n); }

static int blocksForWhole(int n) { return ceil(n / 256); }
void inHelperWhole(int *v, int n) {
  if (n % 256 == 0)
    mark<<<blocksForWhole(n), 256>>>(v, n);
}

void capped(int *v, int n) {
  mark<<<std::min((n + 255) / 256, 4096), 256>>>(v, n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is capped, so the items past 1048576 get no thread
  strided<<<std::min((n + 255) / 256, 4096), 256>>>(v, n);
}
void cappedIfSmall(int *v, int n) {
  if (n <= 1 << 20)
    mark<<<std::min((n + 255) / 256, 4096), 256>>>(v, n);
}

__global__ void paint(int *v, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    v[y * w + x] = 1;
}
void oneSide(int *v, int w, int h) { paint<<<dim3((w + 15) / 16, h / 16), dim3(16, 16)>>>(v, w, h); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
void neitherSide(int *v, int w, int h) { paint<<<dim3(w / 16, h / 16), dim3(16, 16)>>>(v, w, h); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
void swapped(int *v, int w, int h) { paint<<<dim3((h + 15) / 16, (w + 15) / 16), dim3(16, 16)>>>(v, w, h); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid's x and y are sized by each other's count
void square(int *v, int w, int h) { paint<<<dim3((h + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(v, w, h); }
void fitting(int *v, int w, int h) { paint<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(v, w, h); }

void byLimit(int *v, int n, const cudaDeviceProp &gpu) {
  mark<<<std::min((n + 255) / 256, gpu.maxGridSize[0]), 256>>>(v, n);
}
void byHeads(int *v, int heads, int h) {
  const int w = heads * 64;
  paint<<<dim3(w / 16, (h + 15) / 16), dim3(16, 16)>>>(v, w, h);
}
void surelySquare(int *v, int w, int h) {
  if (w != h)
    abort();
  paint<<<dim3((h + 15) / 16, (w + 15) / 16), dim3(16, 16)>>>(v, w, h);
}

__global__ void paintBelow(int *v, int w, int h, int top) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y < top)
    return;
  if (x < w && y < h)
    v[y * w + x] = 1;
}
void secondTest(int *v, int w, int h, int top) {
  paintBelow<<<dim3((w + 15) / 16, h / 16), dim3(16, 16)>>>(v, w, h, top);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
}

void plain(int *v, int w, int h, int block) { mark<<<w * h / block, block>>>(v, w * h); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
void whole(int *v, int rows) { mark<<<rows * 512 / 256, 256>>>(v, rows * 512); }
__global__ void unguarded(int *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
void byContract(int *v, int n) { unguarded<<<n / 256, 256>>>(v); }

void warmedUp(int *v, int n) {
  mark<<<n / 256, 256>>>(v, n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
  mark<<<n / 256, 256>>>(v, n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded down
}
void inBranch(int *v, int n) {
  int blocks = 1;
  if (n > 256)
    blocks = ceil(n / 256);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: the division is done in integers
  mark<<<blocks, 256>>>(v, n);
}
void sideInBranch(int *v, int n) {
  dim3 grid(1, 1);
  if (n > 256) {
    grid.x = ceil(double(n / 256));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: the division is done in integers
    grid.y = 1;
  }
  [&] { mark<<<grid, 256>>>(v, n); }();
}
void mendedInBranch(int *v, int n) {
  int blocks = 1;
  if (n > 256)
    blocks = ceil(n / 256);
  if (blocks * 256 < n)
    blocks += 1;
  mark<<<blocks, 256>>>(v, n);
}
void assignedAfterwards(int *v, int n, int blocks) {
  mark<<<blocks, 256>>>(v, n);
  if (n > 256)
    blocks = ceil(n / 256);
}
void inOtherBranch(int *v, int n, int blocks) {
  if (n > 256)
    blocks = ceil(n / 256);
  else
    mark<<<blocks, 256>>>(v, n);
}
void assignedAfterCopy(int *v, int n, int blocks) {
  const dim3 grid(blocks);
  if (n > 256)
    blocks = ceil(n / 256);
  mark<<<grid, 256>>>(v, n);
}
void leavesFirst(int *v, int n, int blocks) {
  if (n > 256) {
    blocks = ceil(n / 256);
    return;
  }
  mark<<<blocks, 256>>>(v, n);
}
void mendedThroughReference(int *v, int n) {
  int blocks = 1, &same = blocks;
  if (n > 256)
    blocks = ceil(n / 256);
  same += same * 256 < n;
  mark<<<blocks, 256>>>(v, n);
}
void onlyIfExact(int *v, int n) {
  int blocks = n / 256 + 1;
  if (n / 256 * 256 == n)
    blocks = ceil(n / 256);
  mark<<<blocks, 256>>>(v, n);
}
