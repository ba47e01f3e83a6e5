// A lambda keeps what it has captured from call to call.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-divergent-barrier' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
__global__ void twice(int *v, int n) {
  auto isLow = [t = threadIdx.x](int flip) { bool low = t < 16; if (flip > 3) low = !low; return low; };
  v[threadIdx.x] = isLow(n);
  if (isLow(1)) __syncthreads();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: barrier is not reached by all threads
}
