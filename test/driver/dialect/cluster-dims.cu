// RUN: %nvcc -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %cuda_tidy --config={} %s -- %nvcc -arch=sm_90 | count 0

__global__ void __cluster_dims__(2, 1, 1) pair() {}
__global__ void __cluster_dims__(1, 16, 1) large() {}
__global__ void __cluster_dims__() atLaunch() {}
template <int N> __global__ void __cluster_dims__(N) sized() {}
template __global__ void sized<4>();
