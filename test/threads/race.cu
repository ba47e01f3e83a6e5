// RUN: %check_tidy %s cuda-shared-memory-race %t --arch sm_86
// RUN: %cuda_tidy -checks='-*,cuda-shared-memory-race' %s -- nvcc | FileCheck %s --check-prefix=CHECK-MESSAGES --implicit-check-not=warning:

__global__ void reverse(float *v) {
  __shared__ float s[128];
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = s[127 - threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: read of shared 's' races with another thread
  // CHECK-MESSAGES: :[[@LINE-3]]:3: note: thread 127 writes here what thread 0 then reads
}

__global__ void counter(const int *v) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  if (v[threadIdx.x])
    atomicAdd(&count, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: write to shared 'count' races
}

__global__ void notAtomic(const int *v) {
  __shared__ int sum;
  sum += v[threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: write to shared 'sum' races
}

__global__ void tree(float *v) {
  extern __shared__ float dynamic[];
  dynamic[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  for (unsigned gap = blockDim.x / 2; gap > 0; gap >>= 1)
    if (threadIdx.x < gap)
      dynamic[threadIdx.x] += dynamic[threadIdx.x + gap];
  // CHECK-MESSAGES: :[[@LINE-1]]:31: warning: read of shared 'dynamic' races
}

__global__ void tiles(const float *a, float *out, int n) {
  __shared__ float tile[16][16];
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    tile[threadIdx.y][threadIdx.x] = a[start + threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: write to shared 'tile' races
    // CHECK-MESSAGES: note: thread ({{.*}}) reads here, in the iteration before, what thread
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += tile[k][threadIdx.x];
  }
  out[threadIdx.x] = sum;
}

// Only a block of 128 threads reads what it wrote.
__global__ void mirrored(float *v, int rounds) {
  __shared__ float s[128];
  for (int r = 0; r < rounds; ++r) {
    s[threadIdx.x] = v[r];
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: write to shared 's' races
    __syncthreads();
    v[threadIdx.x] += s[127 - threadIdx.x];
  }
}

// A helper is safe once, and not twice in a row.
__device__ float exchange(float x) {
  __shared__ float slots[64];
  slots[threadIdx.x] = x;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: write to shared 'slots' races
  __syncthreads();
  return slots[threadIdx.x ^ 32];
}
__global__ void twice(float *v) { v[0] = exchange(exchange(v[threadIdx.x])); }

// Through a wrapper, a reference and a copy of a struct.
template <class T> struct Dynamic {
  __device__ operator T *() {
    extern __shared__ int raw[];
    return reinterpret_cast<T *>(raw);
  }
};
__device__ void put(float2 &place, float2 value) { place = value; }
__global__ void wrapped(float2 *v) {
  float2 *s = Dynamic<float2>();
  put(s[threadIdx.x], v[threadIdx.x]);
  v[threadIdx.x].x = s[(threadIdx.x + 1) % blockDim.x].y;
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: read of shared 'raw' races
}

__device__ void operator+=(float2 &a, float2 b) { a.x += b.x, a.y += b.y; }
__global__ void butterfly() {
  __shared__ float2 s[32];
  s[threadIdx.x] += s[threadIdx.x ^ 8];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: write to shared 's' races
}

// All lanes store their warp's sum, and then read those of other warps.
__global__ void warps(float *v) {
  __shared__ float sums[32];
  sums[threadIdx.x / 32] = v[threadIdx.x / 32];
  if (threadIdx.x % 32 < blockDim.x / 32)
    v[threadIdx.x] = sums[threadIdx.x % 32];
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: read of shared 'sums' races
}

// The launch says what the parameter is.
__global__ void sized(float *v, int width) {
  extern __shared__ float dynamic[];
  dynamic[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = dynamic[width - 1 - threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: read of shared 'dynamic' races
}
void launchSized(float *v, int threads) { sized<<<1, threads, threads * 4>>>(v, threads); }

// All of the following are sound.

template <unsigned Size> __global__ void reduce(float *v) {
  __shared__ float s[Size];
  const unsigned t = threadIdx.x;
  s[t] = v[t];
  s[t] *= 2;
  __syncthreads();
  for (unsigned gap = Size / 2; gap > 0; gap /= 2) {
    if (t < gap)
      s[t] += s[t + gap];
    __syncthreads();
  }
  v[t] = s[0];
}
template __global__ void reduce<256>(float *);

__global__ void buffers(const float *v, float *out, int n) {
  __shared__ float s[2][64];
  float *in = s[0], *next = s[1];
  in[threadIdx.x] = 0;
  for (int r = 0; r < n; ++r) {
    __syncthreads();
    next[threadIdx.x] = in[63 - threadIdx.x] + v[r];
    float *old = in;
    in = next;
    next = old;
  }
  out[threadIdx.x] = in[threadIdx.x];
}

__global__ void prefetch(const float *v, float *out, int n) {
  __shared__ float s[64];
  s[threadIdx.x] = v[threadIdx.x];
  for (int r = 0; r < n; ++r) {
    __syncthreads();
    out[r] += s[63 - threadIdx.x];
    __syncthreads();
    if (r + 1 < n)
      s[threadIdx.x] = v[r];
  }
  out[threadIdx.x] = s[0];
}

__global__ void halves(float *v, int offset) {
  extern __shared__ float dynamic[];
  dynamic[threadIdx.x] = 0;
  dynamic[threadIdx.x + blockDim.x] = 1;
  v[0] = dynamic[offset + threadIdx.x] + dynamic[threadIdx.x + static_cast<int>(v[threadIdx.x])];
}

__global__ void withinWarp(float *v) {
  __shared__ float s[128];
  s[threadIdx.x] = v[threadIdx.x];
  __syncwarp();
  v[threadIdx.x] = s[threadIdx.x ^ 1];
}

__global__ void sameValue(int *v, int n) {
  __shared__ int flag, size;
  size = n;
  if (v[threadIdx.x] > size)
    flag = 1;
  __syncthreads();
  v[threadIdx.x] = flag;
}

__global__ void eitherWay(float *v, int mode) {
  __shared__ float s[64];
  s[threadIdx.x] = 0;
  if (mode == 3)
    __syncthreads();
  else
    asm volatile("bar.sync 0;");
  if (mode > 1)
    s[threadIdx.x] = 1;
  else
    v[0] = s[0];
}

__global__ void bytesAndFields(char *v) {
  __shared__ char bytes[64];
  __shared__ int2 pair;
  bytes[threadIdx.x] = v[0];
  if (threadIdx.x == 0)
    pair.x = 1;
  if (threadIdx.x == 1)
    pair.y = 2;
  v[threadIdx.x] = bytes[threadIdx.x];
}

// Meant for 128 threads, as the size shows.
__global__ void twoEach(float *v) {
  __shared__ float s[256];
  s[threadIdx.x] = v[0];
  s[threadIdx.x + 128] = v[1];
  __syncthreads();
  v[threadIdx.x] = s[255 - threadIdx.x];
}

// Meant for 16 by 16 threads.
__global__ void rows(float *v) {
  __shared__ float square[16][16], flat[256];
  square[threadIdx.y][threadIdx.x] = v[0];
  square[threadIdx.y][threadIdx.x] *= 2;
  flat[threadIdx.y * 16 + threadIdx.x] = v[0];
  flat[threadIdx.y * 16 + threadIdx.x] *= 2;
}

// A bound that is not known keeps threads within a field, a row or a halo.
__global__ void parts(float *v, int taps, int radius) {
  __shared__ struct {
    float weights[32], values[256], rows[256][4], padded[264];
  } s;
  const int t = threadIdx.x;
  s.values[t] = s.padded[t + 8] = s.rows[t][0] = v[t];
  if (t < taps)
    s.weights[t] += v[t];
  for (int j = 0; j < 8; ++j)
    if (j < taps)
      s.rows[t][j] += 1;
  if (t < radius)
    s.padded[t] = v[t - 8];
}

__global__ void bySign(float *v, float m) {
  __shared__ float s[256];
  if (m > 0)
    s[threadIdx.x] = v[0];
  if (m < 0)
    s[255 - threadIdx.x] = v[1];
}

__global__ void copied(float *v) {
  __shared__ float s[256];
  int i = threadIdx.x;
  s[i] = 0;
  auto put = [=](float x) { s[i] = x; };
  auto next = [i]() mutable { return ++i; };
  next();
  s[i] = v[0];
  i = 255 - i;
  put(v[i]);
}

void launchFull(float *v, int taps, int radius) {
  parts<<<1, 256>>>(v, taps, radius);
  bySign<<<1, 256>>>(v, 1);
  copied<<<1, 256>>>(v);
}

__global__ void oneThread(float *v) {
  __shared__ float sum;
  sum += v[0];
}
void launch(float *v) { oneThread<<<4, 1>>>(v); }

__global__ void setInLoop(int *v) {
  __shared__ int s[64];
  unsigned last;
  for (unsigned width = 1; width < 64; width *= 2)
    last = 2 * width - 1;
  if ((threadIdx.x & last) == last)
    s[threadIdx.x] = 0;
  if (threadIdx.x == 63)
    *v = s[31];
}
__global__ void fenced(float *v) {
  __shared__ float s[64];
  s[threadIdx.x] = v[threadIdx.x];
  asm volatile("membar.cta; // not a barrier");
  v[threadIdx.x] = s[63 - threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: read of shared 's' races with another thread
}
void launchPairs(int *v) { setInLoop<<<1, 64>>>(v); }

// A grid that grows with the data may cover it in one round.
template <int> __global__ void flipTiles(const int *in, int *out, int n) {
  __shared__ int s[256];
  for (int tile = blockIdx.x * 256; tile < n; tile += gridDim.x * 256) {
    s[threadIdx.x] = in[tile + threadIdx.x];
    __syncthreads();
    out[tile + threadIdx.x] = s[255 - threadIdx.x];
  }
}
__global__ void flipWithFewBlocks(const int *in, int *out, int n) {
  __shared__ int s[256];
  for (int tile = blockIdx.x * 256; tile < n; tile += gridDim.x * 256) {
    s[threadIdx.x] = in[tile + threadIdx.x];
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: write
    __syncthreads();
    out[tile + threadIdx.x] = s[255 - threadIdx.x];
  }
}
__global__ void flipEachRow(const int *in, int *out, int n, int rows) {
  __shared__ int s[256];
  for (int tile = blockIdx.x * 256; tile < n; tile += gridDim.x * 256)
    for (int at = tile; at < rows * n; at += n) {
      s[threadIdx.x] = in[at + threadIdx.x];
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: write
      __syncthreads();
      out[at + threadIdx.x] = s[255 - threadIdx.x];
    }
}
void launchTiles(const int *in, int *out, int n, const cudaDeviceProp &device) {
  const int tiles = (n + 255) / 256, most = device.maxGridSize[0];
  flipTiles<0><<<tiles, 256>>>(in, out, n);
  flipTiles<1><<<most < tiles ? most : tiles, 256>>>(in, out, n);
  flipWithFewBlocks<<<tiles, 256>>>(in, out, n);
  flipWithFewBlocks<<<tiles < 1024 ? tiles : 1024, 256>>>(in, out, n);
  flipEachRow<<<tiles, 256>>>(in, out, n, 8);
}

// The fields of this class outgrow a small vector while it is destroyed.
struct Wide {
  int a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p;
  __device__ ~Wide() {}
};
__global__ void destroys_wide(int *v) {
  __shared__ int s[64];
  Wide local{};
  s[threadIdx.x] = local.p;
}

__global__ void centred(float *v, int width) {
  __shared__ float mean;
  if (threadIdx.x == 0)
    mean = v[width];
  for (int c = threadIdx.x; c < width; c += blockDim.x)
    v[c] -= mean;
  // CHECK-MESSAGES: :[[@LINE-1]]:13: warning: read of shared 'mean' races with another thread
}

// One finding, though each type has an array of its own.
template <class T> __device__ T *poolOf();
template <> __device__ int *poolOf() { __shared__ int ints[64]; return ints; }
template <> __device__ float *poolOf() { __shared__ float floats[64]; return floats; }
template <class T> __global__ void reversed(T *v) {
  T *pool = poolOf<T>();
  pool[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = pool[63 - threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: read of shared '{{ints|floats}}' races
}
void bothTypes(int *a, float *b) { reversed<<<1, 64>>>(a), reversed<<<1, 64>>>(b); }
