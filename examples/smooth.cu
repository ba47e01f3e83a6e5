// Smooths a signal and applies a Hann window. All the data is float, yet both
// formulas run in FP64: cuda-double-literal reports and fixes them.

#include <cmath>

__global__ void smooth(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 1 || i >= n - 1)
    return;
  const float mean = 0.2 * in[i - 1] + 0.6 * in[i] + 0.2 * in[i + 1];
  const float window = 0.5 - 0.5 * cos(2.0 * M_PI * i / (n - 1));
  out[i] = mean * window;
}
