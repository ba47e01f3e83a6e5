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
