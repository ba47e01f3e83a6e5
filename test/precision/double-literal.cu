// RUN: %check_tidy %s cuda-double-literal %t --arch sm_86 --nvcc-flag --extended-lambda --nvcc-flag --expt-relaxed-constexpr
#include <cmath>
#include <cuda_fp16.h>

constexpr double Gain = 0.1;
struct Limits {
  static constexpr double Step = 0.2;
};
template <int N> constexpr double Inverse = 1.0 / N;

__global__ void basics(float *o, __half *h, float y, int n) {
  o[0] = y * 2.0;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: double literal '2.0' moves this arithmetic to FP64 [cuda-double-literal]
  // CHECK-MESSAGES-NEXT: note: pedantic: an optimised build folds it, so this is FP64 under -G only
  // CHECK-FIXES: o[0] = y * 2.0f;
  o[1] = y * Gain + Limits::Step;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: double constant 'Gain' moves this arithmetic to FP64
  // CHECK-MESSAGES-NEXT: note: FP64 runs at 1/64 of the FP32 rate on sm_86
  // CHECK-FIXES: o[1] = y * static_cast<float>(Gain) + static_cast<float>(Limits::Step);
  const double local = 0.3;
  o[2] = local * y * Inverse<3>;
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning:
  // CHECK-FIXES: static_cast<float>(local) * y * static_cast<float>(Inverse<3>);
  o[3] = std::exp(erf(y * 0.1) * 0.2);
  // CHECK-MESSAGES: :[[@LINE-1]]:27: warning:
  // CHECK-FIXES: std::exp(erf(y * 0.1f) * 0.2f);
  o[4] = pow(y, 2) * 0.1 + pow(2.0, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning:
  // CHECK-FIXES: pow(y, 2.0f) * 0.1f + pow(2.0f, static_cast<float>(n));
  o[5] = y * 0.1L;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-FIXES: o[5] = y * 0.1f;
  h[0] = y * 0.1;
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning:
  // CHECK-FIXES: h[0] = y * 0.1f;
}

// Constants that need their digits are rounded once, at the end.
__device__ float digits(float *o, float y) {
  o[0] = y * sqrt(2.0);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning:
  // CHECK-FIXES: y * sqrt(2.0f);
  o[1] = y * log(1.0000001);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning:
  // CHECK-FIXES: y * static_cast<float>(log(1.0000001));
  return(1.0 - 0.999) * y;
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning:
  // CHECK-FIXES: return static_cast<float>(1.0 - 0.999) * y;
}

struct Particle {
  float mass;
  float drag = mass * 0.2;
  // CHECK-MESSAGES: :[[@LINE-1]]:23: warning:
  // CHECK-FIXES: float drag = mass * 0.2f;
  __device__ Particle(float m) : mass(m * 0.1) {}
  // CHECK-MESSAGES: :[[@LINE-1]]:43: warning:
  // CHECK-FIXES: mass(m * 0.1f)
};

constexpr float called(float x) { return x * 0.1; }
// CHECK-MESSAGES: :[[@LINE-1]]:46: warning:
// CHECK-FIXES: { return x * 0.1f; }
constexpr float folded(float x) { return x * 0.1; }
constexpr float hostOnly(float x) { return x * 0.1; }

__global__ void helpers(float *o) {
  auto inner = [](auto x) -> float { return x * 0.3; };
  // CHECK-MESSAGES: :[[@LINE-1]]:49: warning:
  // CHECK-FIXES: { return x * 0.3f; };
  o[0] = called(o[0]) + folded(1) + inner(o[1]) + Particle(o[2]).drag;
}

template <class F> __global__ void apply(float *o, F f) { *o = f(*o); }

float host(float *o, float y) {
  apply<<<1, 1>>>(o, [] __device__(float x) -> float { return x * 0.4; });
  // CHECK-MESSAGES: :[[@LINE-1]]:67: warning:
  // CHECK-FIXES: { return x * 0.4f; });
  auto onHost = [](float x) -> float { return x * 0.1; };
  return onHost(y) * hostOnly(y) * 0.1;
}

using wide = double;
__device__ double needsDouble(double x) { return x; }
template <class T> __device__ T twice(T x) { return x + x; }

__global__ void silent(float *o, double *d, float y, wide w, bool b) {
  float x = 0.1;
  o[0] = x * sqrtf(2.0f / M_PI);
  o[1] = y * double(0.1) + w * 0.1;
  o[2] = needsDouble(y * 0.1);
  o[3] = b ? 1.0 : 0.0;
  o[4] = twice(0.5);
  d[0] += y * 0.1;
}
