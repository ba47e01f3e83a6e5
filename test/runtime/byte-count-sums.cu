// Sums that `sizeof` multiplies only in part.
// RUN: %tidy -checks='-*,cuda-byte-count' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#define SIDE 512
#define HALO 8

void upload(int *offsets, const int *host, int rows, int width, size_t bytes) {
  cudaMemcpy(offsets, host, rows + 1 * sizeof(int), cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' is given a sum of bytes and of a number of 'int' elements
  cudaMemcpy(offsets, host, sizeof(int) * rows + 1, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' is given a sum
  cudaMemset(offsets, 0, sizeof(int) * rows * width + 2 * width);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemset' is given a sum
  cudaMemset(offsets, 0, sizeof(int) * SIDE * SIDE + 2 * SIDE * HALO);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemset' is given a sum

  cudaMemcpy(offsets, host, bytes + sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(offsets, host, rows * sizeof(int) + width * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(offsets, host, rows * sizeof(int) + bytes, cudaMemcpyHostToDevice);
}

void allocate(int rows) {
  int *aligned, *neverEmpty;
  char *arena;
  cudaMalloc(&aligned, rows * sizeof(int) + 256);
  cudaMalloc(&neverEmpty, rows * sizeof(int) + 1);
  cudaMalloc(&arena, rows * sizeof(int) + rows);
}

void packed(float **v, int rows, int width, int pitch) {
  cudaMalloc(v, rows * width * sizeof(float) + rows * width * 3);
  cudaMalloc(v, rows * width * sizeof(float) + rows * pitch);
}
