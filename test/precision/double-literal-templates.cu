// RUN: %check_tidy %s cuda-double-literal %t --arch sm_86
// The fix names the precision as the code does, so that double loses nothing.
#include <cmath>
#include <cuda_fp16.h>

template <class T> __device__ T both(T x) { return pow(x, 2) * 0.1 * M_PI; }
// CHECK-MESSAGES: :[[@LINE-1]]:64: warning:
// CHECK-FIXES: return pow(x, T(2)) * T(0.1) * static_cast<T>(M_PI);
// CHECK-MESSAGES: note: in the instantiation 'both<float>', requested here
template <class T> __device__ T onlyDouble(T x) { return x * 0.1; }
template <class T> __device__ T tight(T x) { return.5 * x; }
// CHECK-MESSAGES: :[[@LINE-1]]:52: warning:
// CHECK-FIXES: { return T(.5) * x; }

// T(0.1) would be 0 for int, and coarse for __half.
template <class T> __device__ float alsoInt(T x) { return x * 0.2; }
// CHECK-MESSAGES: :[[@LINE-1]]:63: warning:
// CHECK-FIXES: { return x * 0.2f; }
template <class T> __device__ void alsoHalf(T *x, float y) { *x = y * 0.3; }
// CHECK-MESSAGES: :[[@LINE-1]]:71: warning:
// CHECK-FIXES: { *x = y * 0.3f; }
template <class T> __device__ T toInt(T x) { return x * 0.4; }
// CHECK-MESSAGES: :[[@LINE-1]]:57: warning:
// CHECK-MESSAGES-NEXT: no automatic fix: the result becomes an integer
// CHECK-FIXES: template <class T> __device__ T toInt(T x) { return x * 0.4; }
template <class V> __device__ float noName(V v) { return v.x * 0.5; }
// CHECK-MESSAGES: :[[@LINE-1]]:64: warning:
// CHECK-MESSAGES-NEXT: no automatic fix: another instantiation or expansion needs this constant in double
// CHECK-FIXES: template <class V> __device__ float noName(V v) { return v.x * 0.5; }

template <class T> struct Spring {
  using Scalar = T;
  T k;
  __device__ Spring(T x) : k(x * 0.6) {}
  // CHECK-MESSAGES: :[[@LINE-1]]:34: warning:
  // CHECK-FIXES: k(x * T(0.6))
  __device__ Scalar pull(Scalar x) { return x * 0.7; }
  // CHECK-MESSAGES: :[[@LINE-1]]:49: warning:
  // CHECK-FIXES: { return x * Scalar(0.7); }
  __device__ T energy();
};
template <class U> __device__ U Spring<U>::energy() { return k * 0.8; }
// CHECK-MESSAGES: :[[@LINE-1]]:66: warning:
// CHECK-FIXES: { return k * U(0.8); }
template struct Spring<float>;
template struct Spring<double>;

// 'real' is not declared yet.
template <class V> __device__ float early(V v) { return v.x * 0.9; }
// CHECK-MESSAGES: :[[@LINE-1]]:63: warning:
// CHECK-FIXES: { return v.x * 0.9f; }

typedef float real;
#define REAL float
namespace physics {
using scalar = float;
}
struct Point {
  real x;
  REAL y;
};

__global__ void named(float *o, Point p, physics::scalar s) {
  o[0] = p.x * 0.1;
  // CHECK-MESSAGES: :[[@LINE-1]]:16: warning:
  // CHECK-FIXES: o[0] = p.x * real(0.1);
  o[1] = p.y * 0.1;
  // CHECK-MESSAGES: :[[@LINE-1]]:16: warning:
  // CHECK-FIXES: o[1] = p.y * REAL(0.1);
  o[2] = s * 0.1;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-FIXES: o[2] = s * physics::scalar(0.1);
  o[3] = early(p);
}

__device__ float hidden(Point p, int real) { return p.x * 0.1 + real; }
// CHECK-MESSAGES: :[[@LINE-1]]:59: warning:
// CHECK-FIXES: return p.x * 0.1f + real;

__global__ void use(float *f, double *d, int *i, __half *h, float2 f2, double2 d2) {
  *f = both(*f) + tight(*f) + alsoInt(*f) + alsoInt(*i) + toInt(*f) + noName(f2);
  *d = both(*d) + onlyDouble(*d) + toInt(*i) + noName(d2);
  alsoHalf(f, *f);
  alsoHalf(h, *f);
}
