// Fresh memory in fields and globals.
// RUN: %tidy -checks='-*,cuda-uninitialized-memory' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
__global__ void count(int *n) { atomicAdd(n, 1); }
__global__ void clear(int *n) { *n = 0; }
void check(cudaError_t status) {
  if (status != cudaSuccess)
    abort();
}
void prepare();

int *total;
void global() {
  check(cudaMalloc(&total, 4));
  check(cudaDeviceSynchronize());
  count<<<4, 32>>>(total);
  // CHECK: :[[@LINE-1]]:20: warning: the kernel adds to 'total', which nothing has set
}
void byHelper() {
  cudaMalloc(&total, 4);
  prepare();
  count<<<4, 32>>>(total);
}
void byAlias() {
  int *own;
  cudaMalloc(&own, 4);
  cudaMemset(own, 0, 4);
  total = own;
  count<<<4, 32>>>(total);
}

struct Counter {
  int *n;
  void fresh() {
    cudaMalloc(&n, 4);
    count<<<4, 32>>>(n);
    // CHECK: :[[@LINE-1]]:22: warning: the kernel adds to 'n'
  }
  void filled() {
    cudaMalloc(&n, 4);
    cudaMemset(n, 0, 4);
    count<<<4, 32>>>(n);
  }
  void byKernel() {
    cudaMalloc(&n, 4);
    clear<<<1, 1>>>(n);
    count<<<4, 32>>>(n);
  }
  void inOtherBuild() {
    cudaMalloc(&n, 4);
#ifdef EXACT
    cudaMemset(n, 0, 4);
#endif
    count<<<4, 32>>>(n);
  }
};
