// RUN: %cuda_tidy --config={} --checks='-*,cuda-divergent-barrier,cuda-global-memory-race' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning:

// One condition is one finding.
__global__ void twice(float *v, int n) {
  if (threadIdx.x < n) {
    __syncthreads();
    // CHECK: :[[@LINE-1]]:5: warning: barrier is not reached by all threads
    v[threadIdx.x] = 0;
    __syncthreads();
    // CHECK: :[[@LINE-1]]:5: note: the same holds of this barrier
  }
}

// The block is made for the bound.
__global__ void square(float *v, int side) {
  if (threadIdx.x < side * side) {
    v[threadIdx.x] = 0;
    __syncthreads();
  }
}
struct Layer {
  int side;
  void run(float *v) { square<<<1, side * side>>>(v, side); }
};

// Each case has the block that its instantiation is for, unless another falls into it.
template <int Threads> __global__ void lower(float *v) {
  for (int i = threadIdx.x; i < 64; i += Threads) v[i] = min(v[i], 1.f);
}
template <int Threads> __global__ void fallen(float *v) {
  if (threadIdx.x < Threads) __syncthreads();
  // CHECK: :[[@LINE-1]]:30: warning: barrier is not reached by all threads
}
void launch(float *v, int n) {
  twice<<<1, 64>>>(v, n);
  switch (n) {
  case 1: lower<1><<<1, n>>>(v); break;
  case 2: lower<2><<<1, n>>>(v); break;
  case 128:
  case 64: fallen<64><<<1, n>>>(v);
  }
}
