// Clang takes a condition with an error to be false. The build, which has the
// macro, may take the first branch, so the others are not judged.
// RUN: not %cuda_tidy --config={} --arch=75 %s -- %nvcc 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:

#if HAS_SYNC_SHUFFLES()
// CHECK: :[[@LINE-1]]:5: error: function-like macro 'HAS_SYNC_SHUFFLES' is not defined
__device__ int next(int x) { return __shfl_down_sync(~0u, x, 1); }
#else
#ifndef UNSET
__device__ int next(int x) { return __shfl_down(x, 1); }
#endif
#endif

#ifndef UNSET
__device__ float tenth(float x) { return x * 0.1; }
// CHECK: :[[@LINE-1]]:46: warning: double literal '0.1'
#endif
// CHECK: 0 files analysed, 1 not analysed
