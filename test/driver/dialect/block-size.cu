// The block of a kernel with __block_size__ is the declaration's, not the launch's.
// REQUIRES: cuda13
// RUN: %nvcc -arch=sm_90 -cuda %s -o %t.ii
// RUN: %cuda_tidy --config={} --checks='-*,cuda-launch-limits,cuda-shared-memory-race' %s -- %nvcc -arch=sm_90 \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__block_size__((128, 1, 1)) __global__ void shift(int *p) {
  __shared__ int tile[128];
  tile[threadIdx.x] = *p;
  p[threadIdx.x] = tile[127 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}[cuda-shared-memory-race]
}
template <int Rows> __global__ void __block_size__((64, Rows, 1), (2, 1, 1)) rows() {}

void run(int *p, cudaStream_t stream) {
  shift<<<8>>>(p);
  shift<<<8, 1, 0, stream>>>(p);
  rows<16><<<8>>>();
  rows<32><<<8>>>();
  // CHECK: :[[@LINE-1]]:3: warning: the block has 2048 threads
  shift<<<dim3(1, 70000)>>>(p);
  // CHECK: :[[@LINE-1]]:3: warning: the grid's y is 70000
}
