// RUN: %check_tidy %s cuda-double-math %t --arch sm_86 --nvcc-flag --expt-relaxed-constexpr
// These answer for the format itself, so float would give another answer.
#include <cmath>

__global__ void format(float *o, double *d, float x, int n) {
  o[0] = nextafter(x, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: an integer argument of 'nextafter'
  // CHECK-MESSAGES: note: no automatic fix: 'nextafter' takes a larger step in float
  o[1] = ilogb(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: an integer argument of 'ilogb'
  // CHECK-MESSAGES: note: no automatic fix: the result becomes an integer
  o[2] = nextafter(x, 1.0f) + ilogb(x) + ilogb(8);
  d[0] = nextafter(d[0], 1) + ilogb(d[1]);
}
