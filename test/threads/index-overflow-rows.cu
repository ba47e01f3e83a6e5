// A product that counts rows is pedantic.
// RUN: %check_tidy %s cuda-index-overflow %t
// RUN: %check_tidy %s cuda-index-overflow %t --option Strict=true --prefix ,STRICT

__global__ void flat(char *v) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: this product
  // CHECK-FIXES: size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x
  v[i] = 0;
}

__global__ void image(char *v, size_t pitch) {
  size_t x = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:14: warning: this product
  // CHECK-MESSAGES-STRICT-NEXT: note: pedantic: it wraps only if one side
  v[blockIdx.y * pitch + x] = 0;
}

__global__ void volume(char *v, int height, int pitch) {
  v[(size_t)(blockIdx.x * height + threadIdx.x) * pitch] = 0;
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:14: warning: this product
  v[(size_t)(blockIdx.x * height + threadIdx.x) * sizeof(int)] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: this product
}

__global__ void slices(char *v, int3 n) {
  const int x = threadIdx.x, y = blockIdx.x, z = blockIdx.y;
  v[size_t(z) * size_t(n.y * n.x) + size_t(y * n.x + x)] = 0;
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:44: warning: this product
  const size_t slice = (size_t)z * n.y * n.x;
  v[slice + y * n.x + x] = 1;
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:13: warning: this product
  // Here the larger product is the narrow one.
  v[z * n.y * n.x + (size_t)y * n.x + x] = 2;
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this product
}

// An address needs 64 bits however small the offset is.
__global__ void pages(float *v, size_t start) {
  *(float *)((size_t)v + blockIdx.x * 4096) = 0;
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:26: warning: this product
  // CHECK-MESSAGES-STRICT-NEXT: note: pedantic: nothing shows that billions
  *(float *)(reinterpret_cast<size_t>(v) + 64 + blockIdx.x * 4096) = 1;
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:49: warning: this product
  v[start + blockIdx.x * 4096] = 2;
  // CHECK-MESSAGES: :[[@LINE-1]]:13: warning: this product
}

__global__ void counters(float *v, int width, size_t length) {
  for (size_t i = threadIdx.x; i < width; i += blockDim.x)
    v[blockIdx.x * width + i] = 0;
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:7: warning: this product
  for (size_t i = threadIdx.x; i < length; i += blockDim.x)
    v[blockIdx.x * width + i] = 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: this product
}

__global__ void provenLarge(float *v, int width) {
  for (size_t i = threadIdx.x; i < width; i += blockDim.x)
    v[blockIdx.x * width + i] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: this product
}
void fillAll(float *v) { provenLarge<<<65536, 256>>>(v, 128000); }

// A thread's share starts within the count that is shared out.
__global__ void shares(char *v, int few, size_t many) {
  const int id = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  const int threads = gridDim.x * blockDim.x;
  const int small = (few + threads - 1) / threads, large = many / threads;
  size_t start = id * small;
  v[start] = 0;
  start = id * large;
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: this product
  v[start] = 0;
}
__global__ void withinShare(size_t *v) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x, all = gridDim.x * blockDim.x;
  const int share = ((1 << 20) - id + all - 1) / all;
  for (int i = 0; i < share; ++i) {
    const size_t start = v[0] + (id * share + i) * 64;
    v[start] = 0;
  }
}
