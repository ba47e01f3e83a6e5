// A widening cast keeps the meaning of every guard.
// RUN: %check_tidy %s cuda-index-overflow %t
#include <cstdint>

__global__ void belowZero(float *v, long long n, int offset) {
  long long before = blockIdx.x * blockDim.x + threadIdx.x - 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: the sum may fall below 0
  long long moved = blockIdx.x * blockDim.x + offset;
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: the sum may fall below 0
  const int lane = threadIdx.x;
  long long ahead = blockIdx.x * blockDim.x + lane + 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning:
  // CHECK-FIXES: ahead = static_cast<long long>(blockIdx.x) * blockDim.x + lane + 1;
  if (before < n && moved < n && ahead < n)
    v[before] = v[moved] + v[ahead];
}

__global__ void narrowGuard(float *v, unsigned n) {
  if (blockDim.x * blockIdx.x + threadIdx.x >= n)
    return;
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: a guard tests the same product in 32 bits
  v[i] = 0;
}

__global__ void hiddenName(float *v) {
  const int int64_t = 0;
  ::int64_t i = blockIdx.x * blockDim.x;
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning:
  // CHECK-FIXES: i = static_cast<long long>(blockIdx.x) * blockDim.x;
  v[i] = int64_t;
}

__global__ void rowAbove(float *v, long long n, unsigned width) {
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  long long i = (y - 1) * width;
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: {{.*}}below 0
  if (i < n)
    v[i] = 0;
}
