// A padded count is too long for the caller's memory.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-byte-count' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
void pack(float *in, float *out, size_t n) {
  const size_t blocks = (n + 255) / 256, padded = blocks * 256;
  float *work;
  cudaMalloc(&work, padded * sizeof(float));
  cudaMemcpy(work, in, sizeof(float) * padded, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpy' is given a count that is rounded up
  cudaMemcpy(out, work, sizeof(float) * padded, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpy' is given a count that is rounded up
  cudaMemcpy(out, work, sizeof(float) * n, cudaMemcpyDeviceToHost);
  cudaFree(work);
}

void bits(const unsigned *words, int n) {
  unsigned *work;
  cudaMalloc(&work, (n + 31) / 32 * sizeof(unsigned));
  cudaMemcpy(work, words, (n + 31) / 32 * sizeof(unsigned), cudaMemcpyHostToDevice);
  cudaFree(work);
}

static void ofPadded(const float *in, int n) {
  const int padded = (n + 255) / 256 * 256;
  float *work;
  cudaMalloc(&work, padded * sizeof(float));
  cudaMemcpy(work, in, padded * sizeof(float), cudaMemcpyHostToDevice);
  cudaFree(work);
}
void pads(int n) { ofPadded(new float[(n + 255) / 256 * 256](), n); }
