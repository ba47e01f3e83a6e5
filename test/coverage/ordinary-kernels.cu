// Ordinary kernels are analysed to their end, in every instantiation and launch.
// RUN: %cuda_tidy --config={} --checks=-cuda-unchecked-launch,-cuda-global-memory-race --arch=sm_86 %s -- | FileCheck %s --implicit-check-not=warning:
// RUN: %cuda_tidy --config={} --checks=-*,cuda-global-memory-race --arch=sm_86 %s -- | not grep not-analysed

template <int Tile> __global__ void product(const float *A, const float *B, float *C) {
  __shared__ float a[Tile][Tile], b[Tile][Tile];
  const int x = threadIdx.x, y = threadIdx.y, n = 1024;
  float sum = 0;
  for (int t = 0; t < n / Tile; ++t) {
    a[y][x] = A[(blockIdx.y * Tile + y) * n + t * Tile + x];
    b[y][x] = B[(t * Tile + y) * n + blockIdx.x * Tile + x];
    __syncthreads();
    for (int k = 0; k < Tile; ++k)
      sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  a[y][x] = sum;
  C[y * n + x] = a[x][y];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: read of shared 'a' races
}

// Loops that only compute data cost nothing, however many rounds they have.
__global__ void registers(float *v) {
  __shared__ float s[1024];
  float sum = 0;
  for (int i = 0; i < 64; ++i)
    for (int j = 0; j < 64; ++j)
      for (int k = 0; k < 64; ++k)
        for (int l = 0; l < 64; ++l)
          sum += v[threadIdx.x + i + j + k + l];
  s[threadIdx.x] = sum;
  v[threadIdx.x] = s[1023 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: read of shared 's' races
}

template <int N> __global__ void tuned(float *v, long long *wide) {
  __shared__ float s[64];
  s[threadIdx.x] = v[threadIdx.x];
  if (N != 13)
    __syncthreads();
  v[threadIdx.x] = s[63 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: read of shared 's' races
  *wide = blockIdx.x * (N == 13 ? 4096 : 1);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this product of launch indices can wrap
}
template <int... N> void launchAll(float *v, int n) { ((tuned<N><<<n, 64>>>(v, nullptr)), ...); }

// Only the fifth size has threads that do not reach the barrier.
__global__ void sizes() {
  if (threadIdx.x < 256)
    __syncthreads();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: barrier is not reached by all threads
}

struct Timer {
  __device__ ~Timer() { ticks = clock(); }
  long ticks;
};
struct Barrier {
  __device__ ~Barrier() { __syncthreads(); }
};
struct Section {
  Barrier atEnd;
};
__global__ void destructors(float *v) {
  __shared__ float s[64];
  Timer timer;
  {
    Section section;
    s[threadIdx.x] = v[threadIdx.x];
  }
  v[threadIdx.x] = s[63 - threadIdx.x];
  s[threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: write to shared 's' races
}

struct Entry {
  __device__ Entry() { __syncthreads(); }
};
struct Stage {
  Entry atStart;
};
__global__ void unnamedCalls(float *v) {
  __shared__ float s[64];
  s[threadIdx.x] = v[threadIdx.x];
  Stage stage;
  v[threadIdx.x] = s[63 - threadIdx.x];
  Barrier();
  s[threadIdx.x] = 0;
}
__global__ void member() {
  if (threadIdx.x < 16)
    Section section;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: call with a barrier is not reached
}

__global__ void jumpsBack(int i) {
again:
  __syncthreads();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: barrier is not reached by all threads
  if (++i < threadIdx.x)
    goto again;
}

// A cheap loop is run to its end.
__global__ void lateRound(float *v) {
  __shared__ float s[64];
  for (int round = 0; round < 20; ++round) {
    s[threadIdx.x] = v[round];
    if (round != 17)
      __syncthreads();
    v[threadIdx.x] = s[63 - threadIdx.x];
    // CHECK: :[[@LINE-1]]:{{.*}} warning: read of shared 's' races
    __syncthreads();
  }
}

__global__ void __launch_bounds__(16) narrow(float *v) {
  __shared__ float s[16];
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = s[15 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: read of shared 's' races
}

#define FOUR(call) call, call, call, call
static void upload(float *to, const float *from) {
  (void)(FOUR(FOUR(FOUR((void)cudaMemset(to, 0, 4)))));
  (void)cudaMemcpy(to, from, 4, cudaMemcpyDeviceToHost);
}
void longHelper() {
  float *device, host = 0;
  (void)cudaMalloc(&device, 4);
  upload(device, &host);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-memcpy-direction]
  (void)cudaFree(device);
}

void run(float *v, int n) {
  product<32><<<dim3(32, 32), dim3(32, 32)>>>(v, v, v);
  registers<<<1, 1024>>>(v);
  launchAll<1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24>(v, n);
  sizes<<<1, 32>>>();
  sizes<<<1, 64>>>();
  sizes<<<1, 128>>>();
  sizes<<<1, 256>>>();
  sizes<<<1, 512>>>();
}

// A direct convolution has a loop for each dimension of its input and filter.
#define FOR(i) for (int i = 0; i < size.i; ++i)
struct Extents {
  int n, k, c, z, y, x, t, r, s;
};
__global__ void convolve(float *out, Extents size) {
  __shared__ float tile[1024];
  FOR(n) FOR(k) FOR(c) FOR(z) FOR(y) FOR(x) FOR(t) FOR(r) FOR(s) {
    tile[threadIdx.x] = out[n + k + c + z + y + x];
    __syncthreads();
    out[threadIdx.x] += tile[(threadIdx.x + t + r + s) % 1024];
    __syncthreads();
  }
  tile[threadIdx.x] = 0;
  out[threadIdx.x] = tile[1023 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:22: warning: read of shared 'tile' races
}
void launchConvolve(float *out, Extents size) { convolve<<<1, 1024>>>(out, size); }

// Layout libraries compute with types, in far more calls than could be followed.
template <int N> struct Int {};
__device__ constexpr Int<0> depth(Int<0>) { return {}; }
template <int N> __device__ constexpr Int<N> depth(Int<N>) {
  depth(Int<N - 1>{}), depth(Int<N - 1>{});
  return {};
}
__device__ void wait() { __syncthreads(); }
__global__ void layouts() {
  depth(Int<20>{});
  if (threadIdx.x < 16)
    wait();
  // CHECK: :[[@LINE-1]]:5: warning: call with a barrier
}
