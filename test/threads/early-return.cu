// RUN: %check_tidy %s cuda-divergent-barrier %t --option FlagEarlyReturn=true

__global__ void leaves(int n) {
  if (threadIdx.x >= n)
    return;
  __syncthreads();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: barrier comes after some threads of the block have returned
}

__global__ void together(int n) {
  if (blockIdx.x >= n)
    return;
  __syncthreads();
}

// A thread that returns from a helper is back for the barrier.
__device__ void store(int *v, int n) {
  if (threadIdx.x >= n)
    return;
  v[threadIdx.x] = 0;
}
__global__ void helper(int *v, int n) {
  store(v, n);
  __syncthreads();
}
