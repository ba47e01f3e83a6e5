// The findings replace clang's errors about the missing namespace and its types.
// RUN: %cuda_tidy --config={} --arch=61,86 %s -- %nvcc 2>&1 | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ error}}'

#include <mma.h>
__global__ void k(float *out) {
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> sum;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}wmma{{.*}} (on sm_61) [cuda-intrinsic-arch-support]
  nvcuda::wmma::fill_fragment(sum, 0.0f);
  *out = sum.x[0];
}
// CHECK: 1 file analysed, 0 not analysed
