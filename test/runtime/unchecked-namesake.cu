// A field or a parameter of the same name is no caller in another build.
// RUN: %cuda_tidy --config={} --checks='-*,cuda-unchecked-call' %s -- \
// RUN:   | FileCheck %s --implicit-check-not='{{warn}}ing:'
struct Options {
  bool clear;
};
void clear(float *v) {
  cudaMemset(v, 0, 4);
  // CHECK: :[[@LINE-1]]:3: warning: the status of 'cudaMemset' is dropped
}

void reset(float *v) { cudaMemset(v, 0, 4); }
#ifdef EXTRA
void (*handler)(float *) = reset;
#endif
