// A 64-bit variable that is given a product in 32 bits.
// RUN: %tidy -checks='-*,cuda-index-overflow' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__global__ void gather(const int *pages, const float *cache, float *out, int stride) {
  const long long start = pages[blockIdx.x] * stride;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this offset is computed in 32 bits
  const long long wide = static_cast<long long>(pages[blockIdx.x]) * stride;
  out[threadIdx.x] = cache[start + threadIdx.x] + cache[wide];
}

void volume(float **v, int nx, int ny, int nz) {
  const size_t voxels = nx * ny * nz;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this size of an allocation is computed in 32 bits
  cudaMalloc(v, voxels * sizeof(float));
}

void image(float **v, int width, int height) {
  const size_t pixels = width * height;
  cudaMalloc(v, pixels * sizeof(float));
}

void tested(float **v, int nx, int ny, int nz, dim3 block) {
  if (static_cast<long long>(nx) * ny * nz > 2147483647)
    return;
  const size_t voxels = nx * ny * nz, threads = block.x * block.y * block.z;
  cudaMalloc(v, voxels * sizeof(float));
  cudaMalloc(v + 1, threads * sizeof(float));
}

__global__ void hash(const unsigned *keys, int *table, unsigned seed, int slots) {
  const size_t mixed = keys[blockIdx.x] * seed;
  table[mixed % slots] = 1;
}

__global__ void cut(float *v, size_t width) {
  const int start = blockIdx.x * width + threadIdx.x;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this 64-bit product is cut to 32 bits, and then used as an index or a bound
  v[start] = 0;
}

__global__ void fits(float *v, size_t width) {
  const int meant = static_cast<int>(blockIdx.x * width), few = threadIdx.x * width, stored = blockIdx.x * width;
  v[meant + few] = stored;
}

__global__ void planes(float *v, int rows, int columns) {
  const int plane = static_cast<size_t>(rows) * static_cast<size_t>(columns);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this 64-bit product is cut to 32 bits, and then used as an index or a bound
  v[plane + threadIdx.x] = 0;
}
void anyPlanes(float *v, int rows, int columns) { planes<<<1, 32>>>(v, rows, columns); }
