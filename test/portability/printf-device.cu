// RUN: %check_tidy %s cuda-printf-zu-portability %t --arch sm_86 --pass host sm_86
#include <cinttypes>
#include <cstdio>
#include <utility>

#define LOG(format, ...) printf("[%d] " format, __LINE__, ##__VA_ARGS__)
#define EITHER(...) if (i) printf(__VA_ARGS__); else printf(__VA_ARGS__)

template <class... A> __device__ void say(const char *f, A &&...a) { printf(f, std::forward<A>(a)...); }
template <class... A> __host__ __device__ void hostOnly(const char *f, A... a) {
#ifndef __CUDA_ARCH__
  printf(f, a...);
#endif
}
struct Logger {
  template <class T> __device__ void operator()(const char *f, T v) const { say(f, v); }
};

template <class T> __device__ void generic(T v) { printf("%zu", v); }
// CHECK-MESSAGES: :[[@LINE-1]]:59: warning: device printf misreads
// CHECK-FIXES: printf("%llu", static_cast<unsigned long long>(v));

__global__ void kernel(size_t n, ptrdiff_t d, intmax_t j, unsigned char c, int i) {
  printf("%zu %d", n, i);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: device printf misreads '%zu' and corrupts every argument after it [cuda-printf-zu-portability]
  // CHECK-FIXES: printf("%llu %d", static_cast<unsigned long long>(n), i);
  printf("%td %jd", d, j);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: device printf misreads '%td'
  // CHECK-FIXES: printf("%lld %lld", static_cast<long long>(d), static_cast<long long>(j));
  printf("%hhu %hhd", c, i);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: device printf misreads '%hhu'
  // CHECK-FIXES: printf("%u %d", c, static_cast<signed char>(i));
  printf("%#-8.3zx %*zu", n, i, n + 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: device printf misreads '%#-8.3zx'
  // CHECK-FIXES: printf("%#-8.3llx %*llu", static_cast<unsigned long long>(n), i, static_cast<unsigned long long>(n + 1));
  printf("\t\x41\u00e9" "%z" "u", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:26: warning: device printf
  // CHECK-FIXES: printf("\t\x41\u00e9" "%ll" "u", static_cast<unsigned long long>(n));
  printf(R"("%zu")", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: device printf
  // CHECK-FIXES: printf(R"("%llu")", static_cast<unsigned long long>(n));
  printf("%" PRIuMAX " %zu", j, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:24: warning: device printf
  // CHECK-FIXES: printf("%" PRIuMAX " %llu", j, static_cast<unsigned long long>(n));
  LOG("%zu", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:8: warning: device printf
  // CHECK-FIXES: LOG("%llu", static_cast<unsigned long long>(n));
  EITHER("%zu", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: device printf
  // CHECK-FIXES: EITHER("%llu", static_cast<unsigned long long>(n));
  say("%d %zu", i, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: device printf
  // CHECK-FIXES: say("%d %llu", i, static_cast<unsigned long long>(n));
  Logger()("%zu", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:13: warning: device printf
  // CHECK-FIXES: Logger()("%llu", static_cast<unsigned long long>(n));
  generic(n), generic(1u);
  hostOnly("%zu", n);
  printf("%%zu %lu %hu", n, c);
}

void host(size_t n) { printf("%zu", n); }
