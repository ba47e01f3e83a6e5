// RUN: %check_tidy %s cuda-double-literal %t --arch sm_86
// Reported, but float could give another answer.
#include <cmath>

template <class T> __device__ T twice(T x) { return x + x; }

__global__ void integers(int *i, float *o, float y, int n) {
  i[0] = y * 255.0;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: the result becomes an integer
  // CHECK-FIXES: i[0] = y * 255.0;
  i[1] = (int)ceilf(n / 32.0);
  // CHECK-MESSAGES: :[[@LINE-1]]:25: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: the result becomes an integer
  // CHECK-FIXES: i[1] = (int)ceilf(n / 32.0);
  i[2] = __float2int_rn(sinf(y * 0.1));
  // CHECK-MESSAGES: :[[@LINE-1]]:34: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: the result becomes an integer
  // CHECK-FIXES: i[2] = __float2int_rn(sinf(y * 0.1));
  o[0] = floor(y + 0.5);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: the result is rounded to a whole number
  // CHECK-FIXES: o[0] = floor(y + 0.5);
  i[3] = n < 0.5 * i[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: float cannot hold every value of the integer
  // CHECK-FIXES: i[3] = n < 0.5 * i[0];
}

__global__ void equality(bool *b, float y, float z) {
  b[0] = y == 0.1;
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: the test for equality
  // CHECK-FIXES: b[0] = y == 0.1;
  b[1] = expf(y * 0.1) == z;
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: the test for equality
  // CHECK-FIXES: b[1] = expf(y * 0.1) == z;
  b[2] = y != 0.5;
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning:
  // CHECK-FIXES: b[2] = y != 0.5f;
}

__global__ void range(float *o, float y, long long start, long long end) {
  o[0] = y * 1e39;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: a constant or a product of them is outside the range of float
  // CHECK-FIXES: o[0] = y * 1e39;
  o[1] = y * pow(2.0, 200);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: a constant or a product of them is outside the range of float
  // CHECK-FIXES: o[1] = y * pow(2.0, 200);
  o[2] = y * 1e30 * 1e30 * 1e-30;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: a constant or a product of them is outside the range of float
  // CHECK-FIXES: o[2] = y * 1e30 * 1e30 * 1e-30;
  o[3] = y * 0.99999999;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: float would round a constant
  // CHECK-FIXES: o[3] = y * 0.99999999;
  o[4] = (y + 12582912.0) - 12582912.0;
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: terms of like size could cancel
  // CHECK-FIXES: o[4] = (y + 12582912.0) - 12582912.0;
  o[5] = (end - 0.5) - start;
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: terms of like size could cancel
  // CHECK-FIXES: o[5] = (end - 0.5) - start;
}

__global__ void types(float *o, float y) {
  auto scaled = y * 0.1;
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: the type that 'auto' deduces would change
  // CHECK-FIXES: auto scaled = y * 0.1;
  o[0] = twice(y * 0.1);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: the call would go to another function
  // CHECK-FIXES: o[0] = twice(y * 0.1);
  o[1] = scaled;
}

__global__ void accumulators(float *o, double *d, float y) {
  auto sum = 0.0;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: double literal '0.0' makes 'sum' a double, and moves its arithmetic to FP64
  // CHECK-MESSAGES: :[[@LINE-2]]:14: note: no automatic fix: the type that 'auto' deduces would change
  sum += y;
  o[0] = sum;
  // Doubles go into one and come out of the other.
  auto in = 0.0, out = 0.0;
  in += y * d[0], out = out + y;
  o[1] = in, d[1] = out;
}

__global__ void factors(float *o, double *d, float y) {
  auto rate = 0.1;
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning: double literal '0.1' makes 'rate' a double
  o[0] = y * rate;
  // A constant is reported once, at its use.
  const auto fixed = 0.1;
  o[1] = int(y * fixed);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: double constant 'fixed'
  // One also meets a double, and the other is only narrowed.
  auto shared = 0.1, narrowed = 0.1;
  o[2] = y * shared, d[0] *= shared;
  o[3] = y * float(narrowed);
}

__global__ void chosen(float *o, double *d, float y) {
  const auto sign = threadIdx.x & 1 ? -1.0 : 1.0;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: double literal '1.0' makes 'sign' a double
  o[0] = sign * y + o[1];
  const auto exact = threadIdx.x & 1 ? -1.0 : 1.0;
  d[0] = exact * y;
}
