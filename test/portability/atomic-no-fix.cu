// RUN: %check_tidy %s cuda-atomic-arch-support %t --arch sm_52,sm_86 --no-compile
#define ADD(p) atomicAdd(p, 1.0)
struct alignas(16) Wide { long long low, high; };

__global__ void kernel(int *i, Wide *w, double *d) {
  atomicAdd_system(i, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: atomicAdd_system for 'int' needs compute capability 6.0
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: no automatic fix: no fallback is correct; raise sm_52 to sm_60
  atomicExch(w, *w);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: atomicExch for 'Wide' needs compute capability 9.0
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: no automatic fix: no fallback is correct; raise sm_52, sm_86 to sm_90
  // CHECK-MESSAGES: :[[@LINE-3]]:3: error: no matching function
  ADD(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: atomicAdd for 'double'
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: no automatic fix: the call is inside the body of a macro
}

struct Tally { int hits; };
__device__ int atomicAdd(Tally *t, int n) { return atomicAdd(&t->hits, n); }
template <class T> __global__ void count(T *p) { atomicAdd(p, 1); }
// CHECK-MESSAGES: :[[@LINE-1]]:50: warning: atomicAdd for 'double'
// CHECK-MESSAGES: :[[@LINE-2]]:50: note: no automatic fix: another instantiation needs an overload of your own
template __global__ void count(Tally *);
template __global__ void count(double *);
