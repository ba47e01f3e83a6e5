// Overloads that no GPU has. A cast serves only where the type's size is fixed.
// RUN: %check_tidy %s cuda-atomic-arch-support %t --arch sm_86 --fix-errors \
// RUN:   --nvcc-flag -Werror=all-warnings -- -isystem %S/Inputs/library -I%S/Inputs/library
// RUN: %nvcc -ptx -DCOUNT=int -I%S/Inputs/library %t/atomic-nowhere.cu -o %t/other-build.ptx
// Where long has 32 bits, the helper for long steps aside.
// RUN: %nvcc -E -U__LP64__ -I%S/Inputs/library %t/atomic-nowhere.cu | FileCheck %s --check-prefix=LLP64
// LLP64-NOT: portableAtomicSub(unsigned long *
// LLP64: portableAtomicSub(T *
// LLP64-NOT: portableAtomicSub(unsigned long *
#include <cstdint>
#include <fallbacks.h>
#ifndef COUNT
#define COUNT long long
#endif

namespace far {
using std::int64_t;
struct Totals { int64_t sum; std::size_t bytes; };
} // namespace far

__global__ void casts(far::Totals *t, long long *n) {
  auto at = atomicAdd(&t->bytes, 4);
  // CHECK-MESSAGES: warning: {{.*}} 'peak' was not analysed in full
  // CHECK-MESSAGES: :[[@LINE-2]]:13: warning: atomicAdd for 'unsigned long' does not exist on any GPU [
  // CHECK-MESSAGES: :[[@LINE-3]]:13: error: no matching function
  // CHECK-FIXES: auto at = static_cast<std::size_t>(atomicAdd(reinterpret_cast<unsigned long long *>(&t->bytes), 4));
  *n = atomicMax(&t->sum, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:8: warning: atomicMax for 'long' does not exist
  // CHECK-MESSAGES: :[[@LINE-2]]:8: error: no matching function
  // CHECK-FIXES: *n = static_cast<int64_t>(atomicMax(reinterpret_cast<long long *>(&t->sum), 1));
  atomicAdd(n, -1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: atomicAdd for 'long long' does not exist
  // CHECK-MESSAGES: :[[@LINE-2]]:3: error: no matching function
  // CHECK-FIXES: {{^}}  atomicAdd(reinterpret_cast<unsigned long long *>(n), static_cast<unsigned long long>(-1));
  *n = at;
}

__global__ void helpers(COUNT *count, library_int *other, size_t *left) {
  atomicAdd(count, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: atomicAdd for 'long long'
  // CHECK-MESSAGES: :[[@LINE-2]]:3: error: no matching function
  // CHECK-FIXES: portableAtomicAdd(count, 1);
  atomicAdd(other, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: atomicAdd for 'long long'
  // CHECK-MESSAGES: :[[@LINE-2]]:3: error: no matching function
  // CHECK-FIXES: portableAtomicAdd(other, 1);
  atomicSub(left, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: atomicSub for 'unsigned long'
  // CHECK-MESSAGES: :[[@LINE-2]]:3: error: no matching function
  // CHECK-FIXES: portableAtomicSub(left, 1);
}

// The error costs clang the whole body of this instantiation.
template <class T> __global__ void peak(T *p) {
  auto old = atomicMax(p, p[1]);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: atomicMax for 'float' does not exist
  // CHECK-MESSAGES: :[[@LINE-2]]:14: error: no matching function
  // CHECK-FIXES: auto old = portableAtomicMax(p, p[1]);
  p[2] = old;
}
template __global__ void peak(float *);
template __global__ void peak(int *);
