// RUN: %check_tidy %s cuda-printf-format %t --arch sm_86 -- -Wno-format
#include <cinttypes>
#include <cstdio>
#include <utility>

#define LOG(format, ...) printf("[%d] " format "\n", __LINE__, ##__VA_ARGS__)
#define EIGHT(x) x, x, x, x, x, x, x, x
#define D8 "%d%d%d%d%d%d%d%d"

template <class... A> __device__ void say(const char *f, A &&...a) { printf(f, std::forward<A>(a)...); }
__device__ void typed(const char *f, size_t v) { printf(f, v); }
__device__ void padded(const char *f, int a = 0, int b = 0) { printf(f, a, b); }
__device__ void either(const char *f, int a, float b) { a ? printf(f, a) : printf(f, b); }
__device__ __attribute__((format(printf, 1, 2))) void ownFormatter(const char *, ...) {}

template <class T> __device__ void integer(T v) { printf("%d", v); }
// CHECK-MESSAGES: :[[@LINE-1]]:59: warning: in device printf, '%d' reads a 32-bit integer, but is given a 64-bit integer
// CHECK-FIXES: printf("%lld", static_cast<long long>(v));

template <class T> __device__ void number(T v) { printf("%d", v); }
// CHECK-MESSAGES: :[[@LINE-1]]:58: warning: in device printf, '%d' reads a 32-bit integer, but is given a floating-point value
// CHECK-MESSAGES: :[[@LINE-2]]:58: note: no automatic fix: another instantiation or expansion needs another conversion

template <class T> __device__ void chosen(T v) {
  printf(sizeof(T) == 8 ? "%lld" : "%d", v);
  if (sizeof(T) == 8) {
    printf("%lld", v);
    return;
  }
  printf("%d", v);
}

__global__ void fixed(size_t n, int64_t at, long l, unsigned long long w, int i, float f) {
  printf("%d %d", n, i);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: in device printf, '%d' reads a 32-bit integer, but is given a 64-bit integer [cuda-printf-format]
  // CHECK-MESSAGES: :[[@LINE-2]]:19: note: this argument has type 'size_t'
  // CHECK-FIXES: printf("%llu %d", static_cast<unsigned long long>(n), i);
  printf("%5d %#010x %u", l, w, n + 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: in device printf, '%5d' reads
  // CHECK-MESSAGES: :[[@LINE-2]]:15: note: '%#010x' reads a 32-bit integer
  // CHECK-FIXES: printf("%5ld %#010llx %llu", l, w, static_cast<unsigned long long>(n + 1));
  printf("%lld %lu", i, threadIdx.x);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: in device printf, '%lld' reads a 64-bit integer, but is given a 32-bit integer
  // CHECK-FIXES: printf("%d %u", i, threadIdx.x);
  printf("%8.2f %3d", i, f);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: in device printf, '%8.2f' reads a floating-point value, but is given a 32-bit integer
  // CHECK-FIXES: printf("%8d %3f", i, f);
  say("%i", at);
  // CHECK-MESSAGES: :[[@LINE-1]]:8: warning: in device printf
  // CHECK-FIXES: say("%lli", static_cast<long long>(at));
  LOG("%d", w);
  // CHECK-MESSAGES: :[[@LINE-1]]:8: warning: in device printf
  // CHECK-FIXES: LOG("%llu", w);
  integer(i), integer(l), number(i), number(f), chosen(i), chosen(at);
}

__global__ void declined(size_t n, int i, float f, int *p) {
  say("%d of %d", i);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the format reads 2 arguments, but device printf is given 1
  say("%d", i, i);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the format reads 1 argument, but device printf is given 2
  printf("%.*f", i, f);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: device printf misreads the '.*' of '%.*f' and corrupts every argument after it
  printf("%2$d %1$d", i, i);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: device printf has no positional arguments, and prints '%2$d' as text
  printf(D8 D8 D8 D8 "%d", EIGHT(i), EIGHT(i), EIGHT(i), EIGHT(i), i);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: device printf takes 32 arguments at most, but the format reads 33
  printf("%*d", n, i);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: in device printf, the '*' of '%*d' reads a 32-bit integer
  // CHECK-MESSAGES: :[[@LINE-2]]:11: note: no automatic fix: the argument of '*' must be an int
  printf("%x", p);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: in device printf, '%x' reads a 32-bit integer, but is given a pointer
  // CHECK-MESSAGES: :[[@LINE-2]]:11: note: no automatic fix: either the address or what it points to could be meant
  printf("%x", f);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: in device printf
  // CHECK-MESSAGES: :[[@LINE-2]]:11: note: no automatic fix: no conversion prints this argument as '%x' would
  printf("%s", i);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: in device printf, '%s' reads a pointer
  typed("%d", i);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: in device printf, '%d' reads a 32-bit integer, but is given a 64-bit integer
  // CHECK-MESSAGES: :[[@LINE-2]]:10: note: no automatic fix: the argument of '%d' cannot be cast here
  printf("%" PRIu64, i);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: in device printf
  // CHECK-MESSAGES: :[[@LINE-2]]:11: note: no automatic fix: the edit would fall inside the body of a macro
}

enum class Small : char {};

__global__ void silent(size_t n, long long w, short s, bool b, int i, float f, int *p, Small e) {
  printf("%d %u %hd %c %d %lf %d 100%%", threadIdx.x, s, i, i, b, f, e);
  printf("%lu %lld %ld %llx %p %s %*d", w, n, w, p, p, "text", i, i);
  printf("%zu %hhd", i, w);
  printf(D8 D8 D8 D8, EIGHT(i), EIGHT(i), EIGHT(i), EIGHT(i));
  printf(b ? "%d" : "none", i);
  padded("%d", i), padded("none", 0), either("%f", 0, f), typed("%lu", i);
  ownFormatter("%.*f", i, f);
  auto start = clock();
  printf("%ld %ld", start, clock() - start);
}

void host(size_t n, float f) { printf("%d %.*f", n, 2, f); }

__global__ void measured() { printf("%f", sizeof(int)); }
// CHECK-MESSAGES: :[[@LINE-1]]:38: warning: in device printf, '%f' reads
// CHECK-MESSAGES: :[[@LINE-2]]:43: note: this argument has type 'size_t'
