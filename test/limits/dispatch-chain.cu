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

// The callers choose another way for a size that is too large.
static void inOneBlock(float *v, int n) { fill<<<1, n>>>(v); }
template <int N> void choose(float *v) { if (N <= 1024) inOneBlock(v, N); }
static void inCase(float *v, int n) { fill<<<1, n>>>(v); }
static void bySwitch(float *v, int n) { switch (n) { case 256: inCase(v, n); } }
static void byFlag(float *v, int n, bool isSmall) { if (isSmall) fill<<<1, n>>>(v); }
void runOthers(float *v) { choose<4096>(v), bySwitch(v, 4096), byFlag(v, 4096, false); }
