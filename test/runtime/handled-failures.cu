// A call whose failure the program lives with is not wrapped by `-fix`.
// RUN: rm -rf %t && mkdir %t && cp -r %s %S/Inputs %t && cd %t
// RUN: %tidy -config='{CheckOptions: {Strict: true}}' -checks=-*,cuda-unchecked-call -fix handled-failures.cu -- %cuda_flags --cuda-host-only | grep 'note: check it' > notes
// RUN: FileCheck %s --input-file=notes --implicit-check-not=note:
// RUN: grep -v '^//' handled-failures.cu | grep 'MUST(cuda.*// wrapped' | count 8
#include "Inputs/must.h"

void wait() { MUST(cudaDeviceSynchronize()); }

float *largest(size_t n) {
  float *d = nullptr;
  while (!d && (n /= 2))
    cudaMalloc(&d, n); // CHECK: :[[@LINE]]:{{.*}} handles a failure
  return d;
}

void *tryAllocate(size_t n) {
  void *p = nullptr;
  cudaMalloc(&p, n); // CHECK: :[[@LINE]]:{{.*}} handles a failure
  return p;
}

static void reserve(float **out) {
  cudaMalloc(out, 64); // CHECK: :[[@LINE]]:{{.*}} handles a failure
}
bool caller() {
  float *d = nullptr;
  reserve(&d);
  return d != nullptr;
}

struct Pool {
  float *scratch = nullptr, *data = nullptr;
  void open() {
    cudaMalloc(&scratch, 64); // CHECK: :[[@LINE]]:{{.*}} handles a failure
    if (!data)
      cudaMalloc(&data, 64); // wrapped
    cudaMemset(data, 0, 64); // wrapped
  }
  bool isFast() const { return scratch; }
  void close() {
    if (data)
      cudaFree(data); // wrapped
  }
};

int defaults() {
  int bytes = 49152, device;
  cudaGetDevice(&device); // wrapped
  cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device); // CHECK: :[[@LINE]]:{{.*}} handles a failure
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, device); // wrapped
  return properties.major > 7 ? bytes : 0;
}

void hints(void *p) {
  cudaHostRegister(p, 64, 0); // CHECK: :[[@LINE]]:{{.*}} may expect this call to fail
}

void twice(float *host) {
  float *d;
  cudaMalloc(&d, 64); // wrapped
  cudaMemcpy(d, host, 64, cudaMemcpyHostToDevice); // wrapped
  cudaFree(d); // wrapped
  cudaFree(d); // CHECK: :[[@LINE]]:{{.*}} nothing to release
}

void afterReset(float *d) {
  MUST(cudaDeviceReset());
  cudaFree(d); // CHECK: :[[@LINE]]:{{.*}} 'cudaDeviceReset' may have destroyed
}

static float *kept;
static void onExit() {
  cudaFree(kept); // CHECK: :[[@LINE]]:{{.*}} after the runtime has shut down
}
int main() { atexit(onExit); }
