// A fix holds in the branches that this build does not take.
// RUN: %check_tidy %s cuda-double-literal %t --arch sm_86
// RUN: %nvcc -DDP -DWHOLE -DMORE -ptx %t/double-literal-builds.cu -o %t/other.ptx

#ifdef DP
typedef double real;
typedef double2 vec;
#define TINY 1e-300
#else
typedef float real;
typedef float2 vec;
#define TINY 1e-30
#endif
#ifdef WHOLE
using cell = int;
#endif
#ifndef WHOLE
using cell = float;
#endif

__global__ void types(real *r, vec *v, cell *c, float *f) {
  r[0] = r[1] * 0.1;
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning:
  // CHECK-FIXES: r[0] = r[1] * real(0.1);
  r[2] = v->x * 0.1;
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning:
  // CHECK-FIXES: r[2] = v->x * real(0.1);
  v->x = v->y * 0.1;
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: another build may have other types here, through 'vec'
  f[0] = c[1] * 0.1;
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: {{.*}} through 'cell'
  f[1] = f[2] + TINY;
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: {{.*}} through 'TINY'
  const auto copy = v->y;
  f[3] = copy > 0.1;
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: {{.*}} through 'vec'
}

__global__ void operands(float *f, double d) {
  f[0] = f[1] * 0.1
  // CHECK-MESSAGES: :[[@LINE-1]]:17: warning:
  // CHECK-MESSAGES-NEXT: no automatic fix: the preprocessor chooses a part of this code
#ifdef MORE
         - d
#endif
      ;
}

template <class T> __device__ T followed(T x) { return x * 0.1; }
// CHECK-MESSAGES: :[[@LINE-1]]:60: warning:
// CHECK-FIXES: T followed(T x) { return x * T(0.1); }
template <class T> __device__ T byArgument(T x) { return x * 0.1; }
// CHECK-MESSAGES: :[[@LINE-1]]:62: warning:
// CHECK-MESSAGES-NEXT: no automatic fix: {{.*}} through 'cell'
template <class T> __device__ T byName(T x) { return x * 0.1; }
// CHECK-MESSAGES: :[[@LINE-1]]:58: warning:
// CHECK-MESSAGES-NEXT: no automatic fix: {{.*}} through 'byName'

__global__ void instantiate(real *r, cell *c, float *f) {
  *r = followed(*r) + byArgument(*c) + byName(*f);
#ifdef MORE
  *f = byName(15);
#endif
}

// A name is written only where it means the type.
typedef float scalar;
struct Base { __device__ float scalar() const { return 1; } };
struct Wave : Base {
  ::scalar im;
  __device__ float damped() { return im * 0.1; }
  // CHECK-MESSAGES: :[[@LINE-1]]:43: warning:
  // CHECK-FIXES: float damped() { return im * 0.1f; }
};
__device__ float captured(scalar x) {
  const int scalar = 2;
  return [=]() -> float { return x * 0.3; }() + scalar;
  // CHECK-MESSAGES: :[[@LINE-1]]:38: warning:
  // CHECK-FIXES: { return x * 0.3f; }
}
