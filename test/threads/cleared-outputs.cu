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

// A thread keeps its element for a whole loop, which explains the zeros.
SCATTER(byRow) {
  ITEM
  for (int k = 0; k < n; ++k)
    sums[to[i]] += v[k];
}
__global__ void toDense(float *dense, const int *starts, const int *columns, int width) {
  for (int k = starts[blockIdx.x] + threadIdx.x; k < starts[blockIdx.x + 1]; k += blockDim.x)
    dense[blockIdx.x * width + columns[k]] += 1;
}
SCATTER(behindCounter) {
  ITEM
  sums[to[i]] += v[i];
}
void explained(float *a, float *b, float *c, const int *to, const float *v, int n) {
  cudaMemset(a, 0, n * sizeof(float));
  byRow<<<(n + 255) / 256, 256>>>(a, to, v, n);
  cudaMemset(b, 0, n * n * sizeof(float));
  toDense<<<n, 256>>>(b, to, to + n, n);
  cudaMemset(c, 0, sizeof(float));
  behindCounter<<<(n + 255) / 256, 256>>>(c + 1, to, v, n);
}
