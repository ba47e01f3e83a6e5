// A launch is judged for the targets on which its kernel has code.
// RUN: %cuda_tidy --checks=-*,cuda-shared-memory-limits --arch=75,80,86 %s -- %nvcc \
// RUN:   | FileCheck %s --implicit-check-not=warning:

extern __shared__ float tile[];
constexpr auto OptIn = cudaFuncAttributeMaxDynamicSharedMemorySize;

template <int> __global__ void onAmpere(float *v) {
#if __CUDA_ARCH__ >= 800
  // Enough uses for their list to be on the heap.
#define FOUR(x) x x x x
  FOUR(FOUR(FOUR(v[0] += tile[0];)))
#else
  __trap();
#endif
}

template <int> __global__ void everywhere(float *v) {
#if __CUDA_ARCH__ >= 800
  v[1] = 0;
#endif
  v[0] = tile[0];
}

template <int Bytes> void allow() {
  cudaFuncSetAttribute(everywhere<Bytes>, OptIn, Bytes);
  // CHECK: :[[@LINE-1]]:3: warning: the opt-in asks for 90000 {{.*}} (on sm_75)
}

void run(float *v) {
  allow<70000>();
  allow<90000>();
  allow<80000>();
  cudaFuncSetAttribute(onAmpere<0>, OptIn, 90000);
  onAmpere<0><<<1, 32, 90000>>>(v);
  cudaFuncSetAttribute(onAmpere<1>, OptIn, 120000);
  // CHECK: :[[@LINE-1]]:3: warning: the opt-in asks for 120000 {{.*}} (on sm_86)
}
