// A dispatch by recursive templates hands a block size down a long chain.
// RUN: %cuda_tidy --checks='-*,cuda-launch-limits' --arch=86 %s -- %nvcc 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:

__global__ void fill(float *v) { v[threadIdx.x] = 0; }

template <int D> void dispatch(int d, int threads, float *v) {
  if constexpr (D < 500)
    dispatch<D + 1>(d, threads, v);
  else
    fill<<<1, threads>>>(v);
  // CHECK: :[[@LINE-1]]:5: warning: {{.*}}2048
}

void run(int d, float *v) { dispatch<1>(d, 2048, v); }
