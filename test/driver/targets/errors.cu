// An error on one target, which no check explains, means that the file was not
// analysed. Its findings are printed all the same.
// RUN: %cuda_tidy --config={} --arch=86 %s -- %nvcc 2>&1 | FileCheck %s --check-prefixes=CHECK,GOOD
// RUN: sh -c '"$@"; echo "status $?"' sh %cuda_tidy --config={} --arch=75,86 %s -- %nvcc 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,BAD

__global__ void k(float *v, unsigned *n) {
  v[0] *= 0.1;
  // CHECK: :[[@LINE-1]]:11: warning: double literal
#if __CUDA_ARCH__ == 750
  *n = misspelt;
  // BAD: :[[@LINE-1]]:8: error: use of undeclared identifier 'misspelt'
#endif
}

// GOOD: 1 file analysed, 0 not analysed, 1 finding, 1 fixable
// BAD: errors.cu' was not analysed: it does not compile for sm_75
// BAD: 0 files analysed, 1 not analysed, 1 finding, 0 fixable
// BAD: status 2
