// Host code that nvcc builds may use Thrust.
// RUN: %cuda_tidy %s -- %nvcc

#include <thrust/host_vector.h>

static_assert(sizeof(thrust::host_vector<int>) > 0 &&
              __CUDACC_VER_MAJOR__ >= 12);
