// Smooths a signal and applies a Gaussian window. All the data is float, yet both
// formulas run in FP64: cuda-double-literal reports and fixes them.

#include <cmath>

__global__ void smooth(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 1 || i >= n - 1)
    return;
  const float mean = 0.2 * in[i - 1] + 0.6 * in[i] + 0.2 * in[i + 1];
  const float t = (6.0f * i - 3.0f * n) / n;
  const float window = exp(-0.5 * t * t);
  out[i] = mean * window;
}
