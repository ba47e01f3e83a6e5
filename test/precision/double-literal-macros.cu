// RUN: %check_tidy %s cuda-double-literal %t --arch sm_86
#include <cmath>
#include <cstdio>

#define TWO_PI (2.0 * M_PI)
#define BARE_SUM 2.0 + 0.1
#define RADIANS(d) ((d) * M_PI / 180.0)

__global__ void constants(float *o, float y) {
  o[0] = y * M_PI;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-FIXES: o[0] = y * static_cast<float>(M_PI);
  o[1] = y * TWO_PI;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-FIXES: o[1] = y * static_cast<float>(TWO_PI);
  o[2] = y * RADIANS(30);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-FIXES: o[2] = y * static_cast<float>(RADIANS(30));
  o[3] = y * BARE_SUM;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: the edit would fall inside the body of a macro
  // CHECK-FIXES: o[3] = y * BARE_SUM;
  o[4] = RADIANS(y);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: the edit would fall inside the body of a macro
  // CHECK-FIXES: o[4] = RADIANS(y);
}

#define SQUARE(x) ((x) * (x))
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define SHOW(x) printf(#x " %f", (float)(x))
#define SCALE_BOTH(a, b, k) a *= k, b *= k
#define STEP(a, b, k, j) a = a * k, b = b * k * j
#define WEIGHT(k, n) pow(k, n) + o[n]

__global__ void arguments(float *o, double *d, float y, int n) {
  o[0] = SQUARE(y * 0.1);
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning:
  // CHECK-FIXES: o[0] = SQUARE(y * 0.1f);
  o[1] = SQUARE(y * M_PI);
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning:
  // CHECK-FIXES: o[1] = SQUARE(y * static_cast<float>(M_PI));
  o[2] = LEAST(y, 0.1);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning:
  // CHECK-FIXES: o[2] = LEAST(y, 0.1f);
  STEP(o[3], o[4], 0.1, 0.2);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning:
  // CHECK-FIXES: STEP(o[3], o[4], 0.1f, 0.2f);
  SHOW(y * 0.1);
  // CHECK-MESSAGES: :[[@LINE-1]]:12: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: a macro also uses this argument as text
  // CHECK-FIXES: SHOW(y * 0.1);
  SCALE_BOTH(o[5], d[0], 0.1);
  // CHECK-MESSAGES: :[[@LINE-1]]:26: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: another instantiation or expansion needs this constant in double
  // CHECK-FIXES: SCALE_BOTH(o[5], d[0], 0.1);
  o[6] = WEIGHT(0.5, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: another instantiation or expansion uses this text
  // CHECK-FIXES: o[6] = WEIGHT(0.5, n);
}

#define DEFINE_BOTH(k)                                                         \
  __device__ float narrow(float x) { return x * k; }                           \
  double wide(double x) { return x * k; }
DEFINE_BOTH(0.1)
// CHECK-MESSAGES: :[[@LINE-1]]:13: warning:
// CHECK-MESSAGES-NEXT: no automatic fix: another instantiation or expansion uses this text
// CHECK-FIXES: DEFINE_BOTH(0.1)
