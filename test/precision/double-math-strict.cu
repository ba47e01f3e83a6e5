// RUN: %check_tidy %s cuda-double-math %t --arch sm_86 --option Strict=true --no-compile
#include <cstdio>

struct Body {
  float radius;
  double mass;
};
__constant__ double Gravity;
__device__ void take(double value) {}

__global__ void kernel(float *o, double *d, double2 *v, Body *b, double scale, float y) {
  o[0] = b->radius * b->mass + y * scale;
  // CHECK-MESSAGES: :[[@LINE-1]]:30: warning: FP64 arithmetic in device code [cuda-double-math]
  // CHECK-MESSAGES: :6:10: note: 'mass' is declared here as 'double'
  o[1] = Gravity;
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: FP64 load in device code
  // CHECK-MESSAGES: :8:21: note: 'Gravity' is declared here as 'double'
  d[0] = y;
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: FP64 conversion in device code
  // CHECK-MESSAGES: :11:42: note: 'd' is declared here as 'double *'
  double2 pair = v[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: FP64 load
  // CHECK-MESSAGES: :11:54: note: 'v' is declared here as 'double2 *'
  double wide = pow(y, 2);
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: FP64 call
  // CHECK-MESSAGES: :[[@LINE-2]]:10: note: 'wide' is declared here as 'double'
  take(y);
  // CHECK-MESSAGES: :[[@LINE-1]]:8: warning: FP64 conversion
  // CHECK-MESSAGES: :9:29: note: 'value' is declared here as 'double'
  ++wide;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: FP64 arithmetic
  atomicAdd(d, wide);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: FP64 call
  printf("%f", y);
  // CHECK-MESSAGES: :[[@LINE-1]]:16: warning: FP64 conversion

  // An accident keeps its own finding, and gets no second.
  int whole = pow(y, 2);
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning: an integer argument of 'pow'
  o[2] = y * 0.1;

  // Nothing is computed or loaded.
  const double half = 1.0 / 2;
  o[3] = b->radius * float(half * sqrt(2.0)) + sizeof(*d * 2);
  d[1] = 1;
  d[2] = pair.x;
  take(wide);
}

template <class T> __global__ void halve(T *p) { *p /= 2; }
// CHECK-MESSAGES: :[[@LINE-1]]:53: warning: FP64 arithmetic
// CHECK-MESSAGES: :[[@LINE-2]]:45: note: 'p' is declared here as 'double *'
template __global__ void halve(float *);
template __global__ void halve(double *);
// CHECK-MESSAGES: :[[@LINE-1]]:26: note: in the instantiation 'halve<double>'

double host(double x) { return x * x; }
