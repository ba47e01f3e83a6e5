// Faults that rest on a parameter, a count or a template.
// RUN: %tidy -checks='-*,cuda-memory-space,cuda-byte-count,cuda-memset-value,cuda-mismatched-free' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <stdlib.h>

struct Box { float side; };
struct Managed {
  float side;
  void *operator new(size_t);
};
template <class T> __global__ void wrap(float *x, const T &box) { *x = box.side; }

void grow(float *x, Box &box, Managed &both, Box &unknown) {
  box.side *= 2;
  wrap<<<1, 1>>>(x, box);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: argument 2 is passed by reference, so the kernel gets the address of an object of the host
  both.side *= 2;
  wrap<<<1, 1>>>(x, both);
  wrap<<<1, 1>>>(x, unknown);
}

void offsets(const int *host, int rows, int other) {
  int *first;
  cudaMalloc(&first, rows * sizeof(int));
  cudaMemcpy(first, host, (rows + 1) * sizeof(int), cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' runs past the end of its destination
  // CHECK: note: for a count of 1024, it is given 4100 bytes of 4096
  cudaMemset(first + 1, 0, rows * sizeof(int));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemset' runs past the end of its destination
  cudaMemset(first + 1, 0, (rows - 1) * sizeof(int));
  cudaMemset(first, 0, other * sizeof(int));
}

void fill(float *v, float value, int n) {
  cudaMemset(v, value, n * sizeof(float));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemset' repeats one byte, so the elements will not hold this floating-point value
}

static void zero(float *v, float value) { cudaMemset(v, value, sizeof(float)); }
void zeroes(float *v) { zero(v, 0.f); }

template <class T> class Probe {
  Box *wrong, *right;

public:
  Probe() {
    cudaMalloc(&wrong, sizeof(Box));
    cudaMalloc(&right, sizeof(Box));
  }
  ~Probe() {
    free(wrong);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'free' frees memory that needs 'cudaFree'
    cudaFree(right);
  }
};
void *probe() { return new Probe<int>; }
