// A launch that is lost with a compile error is not taken for no launch.
// RUN: not %cuda_tidy --config={} --checks=-*,cuda-index-overflow %s -- nvcc 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='can wrap'

__global__ void unlaunched(char *v) { size_t i = blockIdx.x * blockDim.x; v[i] = 0; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this product of launch indices can wrap
__global__ void launched(char *v) { size_t i = blockIdx.x * blockDim.x; v[i] = 0; }
void run() { launched<<<4, 32>>>(undeclared); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: use of undeclared identifier
