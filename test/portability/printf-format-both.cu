// The fixes of both printf checks, on one call.
// RUN: %check_tidy %s cuda-printf-format,cuda-printf-zu-portability %t --arch sm_86 -- -Wno-format
#include <cstdio>

__global__ void kernel(size_t n, float f) {
  printf("%d%zu%d", n,n,f);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: in device printf
  // CHECK-MESSAGES: :[[@LINE-2]]:13: warning: device printf misreads '%zu'
  // CHECK-FIXES: printf("%llu%llu%f", static_cast<unsigned long long>(n),static_cast<unsigned long long>(n),f);
}
