// The command's nvcc decides the headers and the default target.
// REQUIRES: cuda12
// RUN: %cuda_tidy %s -- %nvcc12 -DFIRST=520
// A target that the toolkit has dropped is still analysed.
// RUN: %cuda_tidy %s -- %nvcc12 -DFIRST=300 \
// RUN:   -gencode arch=compute_30,code=sm_30 -gencode arch=compute_60,code=sm_60

constexpr int Targets[] = {__CUDA_ARCH_LIST__};
static_assert(Targets[0] == FIRST && CUDART_VERSION == 12090);
__global__ void kernel() {}
void launch() { kernel<<<1, 1>>>(); }
