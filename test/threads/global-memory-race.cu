// Updates, stencils and results of the whole grid.
// RUN: %tidy -checks='-*,cuda-global-memory-race' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
// RUN: %tidy -checks='-*,cuda-global-memory-race' -config='{CheckOptions: {Strict: true}}' %s -- %cuda_flags \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

#define INDEX const int i = blockIdx.x * blockDim.x + threadIdx.x

__global__ void total(const float *v, float *sum) {
  INDEX;
  *sum += v[i];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'sum' without an atomic
}

__global__ void positive(const float *v, int *count) {
  INDEX;
  if (v[i] > 0)
    ++*count;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'count'
}

__global__ void histogram(const unsigned char *v, int *bins) {
  INDEX;
  bins[v[i]]++;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'bins'
  // CHECK: note: assuming that the data pick that element here
}

__global__ void spelled_out(const unsigned char *v, int *bins) {
  INDEX;
  bins[v[i]] = bins[v[i]] + 1;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'bins'
}

__global__ void scatter(const int *to, const float *v, float *out) {
  INDEX;
  out[to[i]] += v[i];
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'out'
}

__global__ void push(const int *to, const int *v, int *least) {
  INDEX;
  least[to[i]] = min(least[to[i]], v[i]);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'least'
}

// Each item has a slot of its own, if `order` is a permutation.
__global__ void reordered(const int *order, const int *v, int *least, int *capped, int cap) {
  INDEX;
  least[order[i]] = min(least[order[i]], v[order[i]]);
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'least'
  capped[order[i]] = min(capped[order[i]], cap);
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'capped'
}

// One thread has the key, and one has the place of x.
__global__ void singles(const int *keys, const float *sums, float *out, int key, float x) {
  INDEX;
  if (keys[i] == key)
    out[0] += sums[i];
  if (sums[i] <= x && x < sums[i + 1])
    out[1] += sums[i];
  if (sums[i] <= sums[0] && sums[0] < sums[i + 1])
    out[2] += sums[i];
}

__global__ void shift(float *v) {
  INDEX;
  v[i] = v[i + 1];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write to 'v' races with another thread
  // CHECK: note: thread 0 reads here what thread 1 writes
}

__global__ void shift_in_block(float *v) {
  const float x = v[threadIdx.x + 1];
  __syncthreads();
  v[threadIdx.x] = x;
}

struct Job { float *values; };
__global__ void field(Job job) {
  INDEX;
  job.values[i] = job.values[i + 1];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write to 'values' races with another thread
}

__device__ float *table;
__global__ void global() {
  INDEX;
  table[i] = table[i + 1];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write to 'table' races with another thread
}

__device__ void put(float *p, float x) { __stwt(p, x); }
__global__ void pick(float *rows, float *picked, const int *choice, int width) {
  float *row = rows + blockIdx.x * width;
  if (threadIdx.x == 0)
    picked[blockIdx.x] = row[choice[blockIdx.x]];
  put(row + threadIdx.x, 0);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write to 'rows' races with another thread
  // CHECK: note: the call writes it here
}

__global__ void pick_row(float *rows, const int *choice, int width) {
  rows[threadIdx.x] = 0;
  if (threadIdx.x == 0)
    rows[64] = rows[choice[blockIdx.x] * width];
}

__global__ void own_values(const float *v, float *out) {
  out[blockIdx.x] = v[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads store values of their own in one element of 'out'
}

__global__ void same_value(const float *v, int *found, float *copy) {
  INDEX;
  if (v[i] < 0)
    *found = 1;
  copy[blockIdx.x] = v[blockIdx.x];
}

__global__ void reset(const float *v, int *count) {
  INDEX;
  if (i == 0)
    *count = 0;
  __syncthreads();
  if (v[i] > 0)
    atomicAdd(count, 1);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write to 'count' races with another block, which no barrier of a block waits for
}

__global__ void normalise(float *v, float *sum) {
  INDEX;
  atomicAdd(sum, v[i]);
  __syncthreads();
  v[i] /= *sum;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read of 'sum' while other threads may still update it
}

__global__ void normalise_block(float *v, float *sum) {
  atomicAdd(sum, v[threadIdx.x]);
  __syncthreads();
  v[threadIdx.x] /= *sum;
}

__global__ void largest(const int *v, int *most) {
  INDEX;
  if (*most < v[i])
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: read of 'most' while other threads may still update it
    atomicMax(most, v[i]);
}

__global__ void locked(int *lock, float *sum) {
  if (threadIdx.x != 0)
    return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *sum += blockIdx.x;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void flags(const float *v, int *error, const int *slot, int *length) {
  INDEX;
  if (v[i] < 0)
    *error |= 1;
  length[slot[i]] += 1;
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'length'
}

__global__ void jacobi(float *u, int width, int height) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (y > 0 && x < width && y < height)
    u[y * width + x] = u[(y - 1) * width + x];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: write to 'u' races with another thread
    // CHECK: note: assuming that each count behind the grid is 1024
}

// Only the extra threads of a grid that is rounded up would collide.
__global__ void unguarded(float *u, int width) {
  u[(blockIdx.y * 16 + threadIdx.y) * width + blockIdx.x * 16 + threadIdx.x] *= 2;
}

__global__ void split(const float *parts, float *sum) {
  sum[threadIdx.x] += parts[blockIdx.y * 64 + threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'sum'
  // CHECK: note: thread 0 of block
}

__global__ void row(const int *first, const float *v, int *count, float *most) {
  for (int j = first[blockIdx.x] + threadIdx.x; j < first[blockIdx.x + 1]; j += blockDim.x)
    if (v[j] > 0)
      count[blockIdx.x]++;
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'count'
  if (threadIdx.x == 0 && *most < v[blockIdx.x])
    *most = fmaxf(*most, v[blockIdx.x]);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'most'
}

struct Body { float place, force; };
__global__ void pull(Body *all) {
  Body mine = all[threadIdx.x];
  const Body first = all[0];
  mine.force = first.place - mine.place;
  all[threadIdx.x] = mine;
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: write to 'all' races with another thread
}

__global__ void smooth(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x + 1]; }

template <bool Waits> __global__ void last_block(float *parts, unsigned *done, float *out) {
  parts[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x;
  __threadfence();
  if constexpr (Waits)
    __syncthreads();
  if (threadIdx.x == 0 && atomicAdd(done, 1) == gridDim.x - 1)
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this counts the block as done, but no barrier has waited
  // CHECK: note: in the instantiation 'last_block<false>'
    *out = parts[1];
}

void run(float *v, float *w, int *k, unsigned *u, unsigned char *bytes, int n) {
  const int blocks = (n + 255) / 256;
  total<<<blocks, 256>>>(v, w);
  positive<<<blocks, 256>>>(v, k);
  histogram<<<blocks, 256>>>(bytes, k);
  scatter<<<blocks, 256>>>(k, v, w);
  singles<<<blocks, 256>>>(k, v, w, n, 0.5f);
  shift<<<blocks, 256>>>(v);
  shift_in_block<<<1, 256>>>(v);
  field<<<blocks, 256>>>({v});
  global<<<blocks, 256>>>();
  pick<<<n, 256>>>(v, w, k, n);
  pick_row<<<1, 64>>>(v, k, n);
  own_values<<<n, 256>>>(v, w);
  same_value<<<blocks, 256>>>(v, k, w);
  reset<<<blocks, 256>>>(v, k);
  normalise<<<blocks, 256>>>(v, w);
  normalise_block<<<1, 256>>>(v, w);
  largest<<<blocks, 256>>>(k, k + n);
  locked<<<8, 32>>>(k, w);
  flags<<<blocks, 256>>>(v, k, k + 1, k + n);
  jacobi<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(v, n, n);
  unguarded<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(v, n);
  row<<<n, 64>>>(k, v, k + n, w);
  split<<<dim3(1, 4), 64>>>(v, w);
  smooth<<<1, 64>>>(v, w);
  smooth<<<1, 64>>>(v, v);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'in' and 'out' are given the same memory, so the kernel's threads race
  last_block<false><<<8, 256>>>(v, u, w);
  last_block<true><<<8, 256>>>(v, u, w);
}

__global__ void byColumn(const float *v, float *sums, int columns, int n) {
  INDEX;
  if (i < n)
    sums[i % columns] += v[i];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'sums' without an atomic
}
void columnSums(const float *v, float *sums, int rows, int columns) {
  byColumn<<<(rows * columns + 255) / 256, 256>>>(v, sums, columns, rows * columns);
}
