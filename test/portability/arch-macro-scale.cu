// RUN: %check_tidy %s cuda-arch-macro-misuse %t --arch 86
#define IS_VOLTA (__CUDA_ARCH__ >= 70)
// CHECK-MESSAGES: :[[@LINE-1]]:33: warning: __CUDA_ARCH__ is compared with 70, but its value for compute capability 7.0 is 700
// CHECK-FIXES: #define IS_VOLTA (__CUDA_ARCH__ >= 700)
#define AMPERE 80
#define ARCH __CUDA_ARCH__

__device__ int stages() {
  int n = 0;
#if defined(__CUDA_ARCH__) && (86 <= __CUDA_ARCH__)
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: __CUDA_ARCH__ is compared with 86, but its value for compute capability 8.6 is 860
// CHECK-FIXES: #if defined(__CUDA_ARCH__) && (860 <= __CUDA_ARCH__)
  if (__CUDA_ARCH__ == 89)
// CHECK-MESSAGES: :[[@LINE-1]]:21: warning: __CUDA_ARCH__ is compared with 89, but its value for compute capability 8.9 is 890
// CHECK-FIXES: if (__CUDA_ARCH__ == 890)
    n = 1;
#elif ARCH > 75
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: __CUDA_ARCH__ is compared with 75, but its value for compute capability 7.5 is 750
// CHECK-FIXES: #elif ARCH > 750
  n = 2;
#endif
#if __CUDA_ARCH__ >= AMPERE
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: __CUDA_ARCH__ is compared with 80, but its value for compute capability 8.0 is 800
// CHECK-MESSAGES: :[[@LINE-2]]:1: note: no automatic fix: the number goes through a macro
  n = 3;
#endif
#if __CUDA_ARCH__ > 7
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: __CUDA_ARCH__ is compared with 7, but its value for compute capability 7.0 is 700
// CHECK-MESSAGES: :[[@LINE-2]]:21: note: write 700 if that is meant
// CHECK-FIXES: #if __CUDA_ARCH__ > 7{{$}}
  n = 4;
#endif
#if IS_VOLTA || __CUDA_ARCH__ / 10 >= 80 || __CUDA_ARCH__ >= 80 * 10
  n = 5;
#elif __CUDA_ARCH__ > 0 || __CUDA_ARCH__ >= 120 || __CUDA_ARCH__ < 1200
  n = 6;
#endif
#if 0
#if __CUDA_ARCH__ >= 80
#endif
#endif
  return n;
}
