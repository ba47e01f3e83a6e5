// A generator of cuRAND's is memory that each draw reads and writes.
// RUN: %tidy -checks='-*,cuda-global-memory-race,cuda-uninitialized-memory,cuda-out-of-bounds' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

#include <curand_kernel.h>

#define INDEX const int i = blockIdx.x * blockDim.x + threadIdx.x

__global__ void one_for_all(curandState *state, float *v) {
  INDEX;
  v[i] = curand_uniform(state);
  // CHECK: :[[@LINE-1]]:10: warning: several threads draw from one generator in 'state', so they get the same numbers
}

__global__ void one_for_each_lane(curandStatePhilox4_32_10_t *states, unsigned *v) {
  INDEX;
  v[i] = curand_poisson(&states[threadIdx.x], 3);
  // CHECK: :[[@LINE-1]]:10: warning: several threads draw from one generator in 'states'
}
void in_blocks(curandStatePhilox4_32_10_t *states, unsigned *v) { one_for_each_lane<<<4, 64>>>(states, v); }

__global__ void seed_one(curandState *state) {
  curand_init(1, threadIdx.x, 0, state);
  // CHECK: :[[@LINE-1]]:3: warning: several threads store values of their own in one element of 'state'
}

__global__ void seed(curandState *states) {
  INDEX;
  curand_init(1, i, 0, states + i);
}

__global__ void own(curandState *states, float *v) {
  INDEX;
  v[i] = curand_normal(&states[i]) + curand_normal(&states[i]);
}

__global__ void copied(const curandState *state, float *v) {
  INDEX;
  curandState mine = *state;
  skipahead(i, &mine);
  v[i] = curand_uniform(&mine);
}

__global__ void leader(curandState *states, float *v) {
  if (threadIdx.x == 0)
    v[blockIdx.x] = curand_uniform(&states[blockIdx.x]);
}

__global__ void twister(curandStateMtgp32 *states, float *v) {
  INDEX;
  v[i] = curand_uniform(&states[blockIdx.x]);
}

void seeded(float *v) {
  curandState *states;
  cudaMalloc(&states, 256 * sizeof(curandState));
  seed<<<4, 64>>>(states);
  own<<<4, 64>>>(states, v);
  cudaFree(states);
}

void unseeded(float *v) {
  curandState *states;
  cudaMalloc(&states, 256 * sizeof(curandState));
  own<<<4, 64>>>(states, v);
  // CHECK: :[[@LINE-1]]:18: warning: the kernel draws from 'states', which nothing has set since it was allocated
  cudaFree(states);
}

__global__ void seed_many(curandState *states) {
  INDEX;
  curand_init(1, i, 0, &states[i]);
  // CHECK: :[[@LINE-1]]:3: warning: write past the end of the memory at 'states'
}
void too_few() {
  curandState *states;
  cudaMalloc(&states, 64 * sizeof(curandState));
  seed_many<<<4, 64>>>(states);
  cudaFree(states);
}
