// RUN: %check_tidy %s cuda-double-math %t --arch sm_86 --nvcc-flag --expt-relaxed-constexpr
#include <cmath>

using real = float;
template <class T> __device__ T twice(T x) { return x + x; }
template <class T> __device__ void store(double *to, T x) { *to = x; }

template <class T> __device__ T square(T x) { return pow(x, 2); }
// CHECK-MESSAGES: :[[@LINE-1]]:54: warning: an integer argument of 'pow'
// CHECK-FIXES: { return pow(x, T(2)); }

__global__ void fixed(float *o, float y, float z, real r, int n) {
  o[0] = pow(y, 2);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: an integer argument of 'pow' moves this arithmetic to FP64 [cuda-double-math]
  // CHECK-MESSAGES: :[[@LINE-2]]:10: note: FP64 runs at 1/64 of the FP32 rate on sm_86
  // CHECK-FIXES: o[0] = pow(y, 2.0f);
  o[1] = fabs(pow(y, 2) + std::pow(z, -3)) / sqrt(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning: an integer argument of 'pow'
  // CHECK-FIXES: o[1] = fabs(pow(y, 2.0f) + std::pow(z, -3.0f)) / sqrt(static_cast<float>(n));
  o[2] += y * sqrt(2);
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning: an integer argument of 'sqrt'
  // CHECK-FIXES: o[2] += y * sqrt(2.0f);
  o[3] = pow(r, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: an integer argument of 'pow'
  // CHECK-FIXES: o[3] = pow(r, static_cast<real>(n));
  o[4] = norm3d(y, z, 1) + __builtin_sqrt(y);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: 'norm3d' has no float overload, and moves this arithmetic to FP64
  // CHECK-FIXES: o[4] = norm3df(y, z, 1) + __builtin_sqrtf(y);
  atomicAdd(o, fmax(y, 0));
  // CHECK-MESSAGES: :[[@LINE-1]]:16: warning: an integer argument of 'fmax'
  // CHECK-FIXES: atomicAdd(o, fmax(y, 0.0f));
  atomicAdd(o, pow(y, 3));
  // CHECK-MESSAGES: :[[@LINE-1]]:16: warning: an integer argument of 'pow'
  // CHECK-FIXES: atomicAdd(o, pow(y, 3.0f));
  o[5] = square(y) + square(double(z));
}

#define SQUARE(x) pow(x, 2)

__global__ void declined(float *o, int *i, float y, real r, int n) {
  i[0] = pow(2, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: an integer argument
  // CHECK-MESSAGES: :[[@LINE-2]]:10: note: no automatic fix: the result becomes an integer
  o[0] = fmod(n, y);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: an integer argument
  // CHECK-MESSAGES: :[[@LINE-2]]:10: note: no automatic fix: 'fmod' needs every digit of its integer argument
  o[1] = pow(-1, n) * y;
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: an integer argument
  // CHECK-MESSAGES: :[[@LINE-2]]:10: note: no automatic fix: the sign needs the last digit of the exponent
  o[2] = pow(y, n) / exp(n + 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: an integer argument
  // CHECK-MESSAGES: :[[@LINE-2]]:10: note: no automatic fix: an intermediate result could leave the range of float
  o[3] = y / pow(10, 40);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: an integer argument
  // CHECK-MESSAGES: :[[@LINE-2]]:14: note: no automatic fix: a constant or a product of them is outside the range of float
  auto squared = pow(y, 2);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: an integer argument
  // CHECK-MESSAGES: :[[@LINE-2]]:18: note: no automatic fix: the type that 'auto' deduces would change
  o[4] = twice(pow(y, 2));
  // CHECK-MESSAGES: :[[@LINE-1]]:16: warning: an integer argument
  // CHECK-MESSAGES: :[[@LINE-2]]:16: note: no automatic fix: the call would go to another function
  o[5] = SQUARE(y) + squared;
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: an integer argument
  // CHECK-MESSAGES: :[[@LINE-2]]:10: note: no automatic fix: the edit would fall inside the body of a macro
  o[6] = rhypot(r, r);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: 'rhypot' has no float overload
  // CHECK-MESSAGES: :[[@LINE-2]]:10: note: no automatic fix: 'rhypotf' would not follow 'real' to double
}

namespace own {
__device__ float pow(float x, int n) { return n ? x * pow(x, n - 1) : 1; }
}

__global__ void silent(float *o, double *d, float y, int n) {
  o[0] = sqrt(y) + powf(y, 2) + ldexp(y, n) + abs(n) + max(n, 1) + own::pow(y, 2);
  o[1] = y * float(sqrt(2)) + j0(y);
  o[2] = pow(d[0], 2) + pow(double(y), 2);
  o[3] = pow(y, 2) * 0.5; // The literal's check has it.
  d[0] = pow(y, 2);
  d[1] += sqrt(n);
  d[2] = twice(pow(y, 2));
  store(d, pow(y, 2));
}

float host(float y) { return pow(y, 2); }
