// A weighted histogram. It builds for sm_86, but not for sm_52, and its
// message about a bad sample prints the wrong numbers.
#include <cstdio>

__global__ void histogram(const int *bin, const double *weight, size_t count,
                          double *totals, int bins) {
  const size_t stride = static_cast<size_t>(gridDim.x) * blockDim.x;
  const size_t first = static_cast<size_t>(blockIdx.x) * blockDim.x;
  for (size_t i = first + threadIdx.x; i < count; i += stride) {
    if (bin[i] >= 0 && bin[i] < bins)
      atomicAdd(&totals[bin[i]], weight[i]);
    else
      printf("sample %zu is in bin %d of %d\n", i, bin[i], bins);
  }
}
