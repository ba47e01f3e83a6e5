// RUN: %check_tidy %s cuda-double-math %t --arch sm_86 --no-compile -- -fgpu-approx-transcendentals
// Under fast math powf is exp2(y * log2(x)).
__global__ void powers(float *o, float y) {
  o[0] = pow(y, 2);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: an integer argument
  // CHECK-MESSAGES: :[[@LINE-2]]:10: note: no automatic fix: under fast math the float 'pow' of a negative base is NaN; multiply instead
  o[1] = pow(10, y);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: an integer argument
  // CHECK-FIXES: o[1] = pow(10.0f, y);
}
