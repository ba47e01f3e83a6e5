// Dynamic shared memory that grows with a count of its own.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-shared-memory-limits' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
__global__ void twoRows(float *v, int states) {
  extern __shared__ float rows[];
  float *next = rows + states;
  for (int i = threadIdx.x; i < states; i += blockDim.x)
    rows[i] = v[i];
  __syncthreads();
  for (int i = threadIdx.x; i < states; i += blockDim.x)
    next[i] = rows[states - 1 - i];
}

void run(float *v, int batch, int states, int room) {
  twoRows<<<batch, 128, states * sizeof(float)>>>(v, states);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the launch asks for 256 bytes of dynamic shared memory, and the kernel uses more
  // CHECK: note: assuming that the count behind that size is 64
  twoRows<<<batch, 128, 2 * states>>>(v, states);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the launch asks for 128 bytes
  twoRows<<<batch, 128, 2 * states * sizeof(float)>>>(v, states);
  twoRows<<<batch, 128, room * sizeof(float)>>>(v, states);
  twoRows<<<batch, 128, (states + room) * sizeof(float)>>>(v, states);
}

__global__ void reusesRow(float *v, int n) {
  extern __shared__ float row[];
  row[threadIdx.x] = v[threadIdx.x];
}
__global__ void ofFixedSize(float *v) {
  extern __shared__ float slots[];
  slots[8 * threadIdx.x] = v[threadIdx.x];
}
void byContract(float *v, int n, size_t bytes) {
  reusesRow<<<1, 256, n * sizeof(float)>>>(v, n);
  ofFixedSize<<<1, 256, bytes>>>(v);
}
__global__ void ofPairs(const float2 *v, int log2n) {
  extern __shared__ float2 pairs[];
  for (int i = threadIdx.x; i < 1 << log2n; i += blockDim.x)
    pairs[i] = v[i];
}
void byExponent(const float2 *v, int log2n) {
  const int n = 1 << log2n;
  ofPairs<<<1, n / 4, n * sizeof(float)>>>(v, log2n);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the launch asks for 256 bytes
  ofPairs<<<1, n / 4, n * sizeof(float2)>>>(v, log2n);
}
