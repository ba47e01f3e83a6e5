// RUN: %check_tidy %s cuda-double-literal %t
// In float, 100 * 0.53 falls below 53.
__device__ float scale(float x) { return x * 0.53; }
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: double literal '0.53'
// CHECK-MESSAGES: note: no automatic fix: the last digit of the result decides a whole number
__device__ float damp(float x) { return x * 0.53; }
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: double literal '0.53'
// CHECK-FIXES: __device__ float damp(float x) { return x * 0.53f; }
__global__ void use(int *count, float *v, float *w) {
  *count = scale(*v);
  *w = damp(*w);
}
