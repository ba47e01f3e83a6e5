// Adding to memory that was just cleared shows that indices recur.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-global-memory-race' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#define SCATTER(name)                                                          \
  __global__ void name(float *sums, const int *to, const float *v, int n)
#define ITEM                                                                   \
  const int i = blockIdx.x * blockDim.x + threadIdx.x;                         \
  if (i >= n)                                                                  \
    return;

SCATTER(intoZeros) {
  ITEM
  sums[to[i]] += v[i];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: several threads update one element of 'sums'
}
void cleared(float *sums, const int *to, const float *v, int n) {
  cudaMemset(sums, 0, n * sizeof(float));
  intoZeros<<<(n + 255) / 256, 256>>>(sums, to, v, n);
}

// Each colour is a set of items that share no element.
SCATTER(byColour) {
  ITEM
  sums[to[i]] += v[i];
}
void inRounds(float *sums, const int *to, const float *v, int n, int colours) {
  cudaMemset(sums, 0, n * sizeof(float));
  for (int c = 0; c < colours; ++c)
    byColour<<<(n + 255) / 256, 256>>>(sums, to + c * n, v, n);
}
SCATTER(ofTwoSets) {
  ITEM
  sums[to[i]] += v[i];
}
void twice(float *sums, const int *a, const int *b, const float *v, int n) {
  cudaMemset(sums, 0, n * sizeof(float));
  ofTwoSets<<<(n + 255) / 256, 256>>>(sums, a, v, n);
  ofTwoSets<<<(n + 255) / 256, 256>>>(sums, b, v, n);
}

SCATTER(ontoValues) {
  ITEM
  sums[to[i]] += v[i];
}
void copied(float *sums, const int *to, const float *v, int n) {
  cudaMemset(sums, 0, n * sizeof(float));
  cudaMemcpy(sums, v, n * sizeof(float), cudaMemcpyDeviceToDevice);
  ontoValues<<<(n + 255) / 256, 256>>>(sums, to, v, n);
}
