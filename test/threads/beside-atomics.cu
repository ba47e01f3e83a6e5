// An atomic says that its index recurs.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-global-memory-race' --arch=sm_86 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:

#define ITEM (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void otherArray(float *sums, float *weights, const int *to) {
  const int j = to[ITEM];
  atomicAdd(sums + j, 1.f);
  weights[j] += 0.5f * ITEM;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: several threads update one element of 'weights' without an atomic
}
__global__ void otherPart(float *grad, const int *to) {
  const int j = to[ITEM];
  atomicAdd(grad + 3 * j, 1.f);
  grad[3 * j + 1] += 0.5f * ITEM;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: several threads update one element of 'grad' without an atomic
}
// The atomic is there for the neighbours' updates.
__global__ void pairs(float *force, float *energy, const int *own, const int *other) {
  const int i = own[ITEM];
  atomicAdd(force + i, 1.f);
  energy[i] += 0.5f * ITEM;
  atomicAdd(force + other[ITEM], -1.f);
}
__global__ void ownItem(float *a, float *b) {
  atomicAdd(a + ITEM, 1.f);
  b[ITEM] += 1.f;
}
__global__ void publishes(float *value, int *isReady, const int *to) {
  const int j = to[ITEM];
  value[j] += 1.f;
  __threadfence();
  atomicAdd(isReady + j, 1);
}
__global__ void marks(float *place, unsigned *flags, const int *active) {
  const int j = active[ITEM];
  place[j] += 1.f;
  atomicOr(flags + j, 1u);
}
