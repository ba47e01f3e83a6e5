// A name that only clang has built in is free for the program's own function.
// RUN: %nvcc -c %s -o %t.o
// RUN: %cuda_tidy --config={} %s -- %nvcc 2>&1 | FileCheck %s --implicit-check-not='{{warning|error}}'
// RUN: echo '#include <cuda_runtime.h>' > %t.cpp && cat %s >> %t.cpp
// RUN: %cuda_tidy --config={} %t.cpp -- g++ 2>&1 | grep '1 file analysed, 0 not analysed'

static inline unsigned long long __rdtsc() { return 1; }

unsigned long long timed(void **p) {
  cudaMalloc(p, 4);
  // CHECK: :[[@LINE-1]]:3: warning: the status of 'cudaMalloc' is dropped
  return __rdtsc();
}
// CHECK: 1 file analysed, 0 not analysed
