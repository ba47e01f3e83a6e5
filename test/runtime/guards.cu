// A scope guard that throws the last error away does not check a launch.
// RUN: %tidy -checks='-*,cuda-unchecked-*' %s -- %cuda_flags --cuda-host-only \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ warning}}'

#include <cstdlib>

__global__ void kernel() {}
cudaError_t restore();

struct Discarding {
  ~Discarding() {
    if (restore() != cudaSuccess) {
      [[maybe_unused]] const auto ignored = cudaGetLastError();
    }
  }
};
struct Checking {
  ~Checking() {
    const auto status = cudaGetLastError();
    if (status != cudaSuccess)
      abort();
  }
};

void discarded() {
  Discarding guard;
  kernel<<<1, 1>>>();
  // CHECK: :[[@LINE-1]]:3: warning: nothing checks whether this launch was refused
}

void checkedByGuard() {
  Checking guard;
  kernel<<<1, 1>>>();
}

cudaError_t checkedAfterGuard() {
  {
    Discarding guard;
    kernel<<<1, 1>>>();
  }
  return cudaGetLastError();
}
