// Both edits or neither: this file must not change.
// RUN: %check_tidy %s cuda-printf-zu-portability %t --no-compile -- -Wno-format
#include <cstdio>

#define ZU "%zu"
#define QUOTED(call) call, printf("%s", #call)
#define AND_BUMP(f, x) printf(f, x), ++x
#define EACH(f, a, b) printf(f, a), printf(f, b)
#define BOTH n, n

__device__ void typed(const char *f, size_t v) { printf(f, v); }
template <class T> __device__ void stores(const char *f, T v, T *to) { printf(f, v); }
template <class T> __device__ T returns(const char *f, T v) { printf(f, v); return {}; }
template <class T> __device__ void bumps(const char *f, T &&v) { printf(f, v), ++v; }
template <class A, class B> __device__ void each(const char *f, A a, B b) { printf(f, a), printf(f, b); }

__global__ void kernel(size_t n, size_t *p) {
  printf(ZU " %td", n, p - p);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: device printf
  // CHECK-MESSAGES: :[[@LINE-2]]:10: note: no automatic fix: the edit would fall inside the body of a macro
  printf("%zu %zu", BOTH);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: device printf
  // CHECK-MESSAGES: :[[@LINE-2]]:11: note: no automatic fix: the edit would fall inside the body of a macro
  QUOTED(printf("%zu", n));
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: device printf
  // CHECK-MESSAGES: :[[@LINE-2]]:18: note: no automatic fix: a macro also uses this argument as text
  AND_BUMP("%zu", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:13: warning: device printf
  // CHECK-MESSAGES: :[[@LINE-2]]:13: note: no automatic fix: a macro uses the format or its argument in another way too
  EACH("%zu", n, *p);
  // CHECK-MESSAGES: :[[@LINE-1]]:9: warning: device printf
  // CHECK-MESSAGES: :[[@LINE-2]]:9: note: no automatic fix: a macro uses the format or its argument in another way too
  printf("%\x7au", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: device printf
  // CHECK-MESSAGES: :[[@LINE-2]]:11: note: no automatic fix: 'z' is not written as plain characters
  printf("%zu %zn", n, p);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: device printf
  // CHECK-MESSAGES: :[[@LINE-2]]:11: note: no automatic fix: '%zn' has no portable equivalent
  printf(n ? "%zu" : "none", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: device printf
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: no automatic fix: the format is not a literal of this call alone
  printf("%zu", p);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: device printf
  // CHECK-MESSAGES: :[[@LINE-2]]:11: note: no automatic fix: the argument of '%zu' is not an integer
  typed("%zu", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: device printf
  // CHECK-MESSAGES: :[[@LINE-2]]:10: note: no automatic fix: the argument of '%zu' cannot be cast here
  stores("%zu", n, p);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: device printf
  returns("%zu", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: device printf
  bumps("%zu", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: device printf
  each("%zu", n, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:9: warning: device printf
}
