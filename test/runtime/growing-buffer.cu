// A buffer that is allocated again when it is too small.
// RUN: %tidy -checks='-*,cuda-resource-leak' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

struct Scratch {
  float *lost, *freed, *retired, *once;
  int lostSize, freedSize, retiredSize;
  void retire();

  float *getLost(int n) {
    if (n > lostSize) {
      cudaMalloc(&lost, 4 * n);
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: each time 'lost' grows, its old memory is lost
      lostSize = n;
    }
    return lost;
  }
  float *getFreed(int n) {
    if (n > freedSize) {
      cudaFree(freed);
      cudaMalloc(&freed, 4 * n);
      freedSize = n;
    }
    return freed;
  }
  float *getRetired(int n) {
    if (n > retiredSize) {
      retire();
      cudaMalloc(&retired, 4 * n);
      retiredSize = n;
    }
    return retired;
  }
  float *getOnce(int n) {
    if (!once)
      cudaMalloc(&once, 4 * n);
    return once;
  }
};
