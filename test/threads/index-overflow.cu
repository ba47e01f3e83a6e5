// RUN: %check_tidy %s cuda-index-overflow %t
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
  // CHECK-MESSAGES: note: no automatic fix: an unsigned operand may be negative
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
  // CHECK-MESSAGES: note: no automatic fix: an unsigned operand may be negative
  v[1] = blockIdx.x * blockDim.x + dy * blockDim.x;
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: this product
  // CHECK-MESSAGES: note: no automatic fix: an unsigned operand may be negative
  v[2] = (blockIdx.x - 1) * blockDim.x + blockDim.x;
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: this product
  // CHECK-MESSAGES: note: no automatic fix: an unsigned operand may be negative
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
  const size_t data = rows[blockIdx.x] * width;
  v[narrow + bounded + doubled + wide + hash + data] = v[blockIdx.x * width];
}
