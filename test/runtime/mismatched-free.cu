// RUN: %check_tidy %s cuda-mismatched-free %t --arch sm_86
// Together, the two checks' fixes must still compile and converge.
// RUN: cp %s %t/both.cu && %cuda_tidy --config={} --checks=-*,cuda-mismatched-free,cuda-unchecked-call --fix %t/both.cu -- %nvcc -arch=sm_86
// RUN: %nvcc -arch=sm_86 -c %t/both.cu -o %t/both.o
// RUN: cp %t/both.cu %t/once && %cuda_tidy --config={} --checks=-*,cuda-mismatched-free,cuda-unchecked-call --fix %t/both.cu -- %nvcc -arch=sm_86 && cmp %t/once %t/both.cu
#include "Inputs/must.h"
#include <cuda.h>

void exact() {
  float *dev, *pinned, *managed, *heap = (float *)malloc(64), *array = new float[16];
  int *single = new int;
  MUST(cudaMalloc(&dev, 64));
  MUST(cudaHostAlloc(&pinned, 64, 0));
  MUST(cudaMallocManaged(&managed, 64));
  MUST(cudaFree(pinned));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaFree' frees memory that needs 'cudaFreeHost'
  // CHECK-MESSAGES: note: the memory is allocated here
  // CHECK-FIXES: {{^}}  MUST(cudaFreeHost(pinned));
  cudaFreeHost(dev);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaFreeHost' frees memory that needs 'cudaFree'
  // CHECK-FIXES: {{^}}  MUST(cudaFree(dev));
  free(managed);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'free' frees memory that needs 'cudaFree'
  // CHECK-FIXES: {{^}}  MUST(cudaFree(managed));
  cudaFree(heap);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaFree' frees memory that needs 'free'
  // CHECK-FIXES: {{^}}  free(heap);
  MUST(cudaFreeHost(array));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} needs 'delete[]'
  // CHECK-FIXES: {{^}}  delete[] array;
  (void)cudaFree(single);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} needs 'delete'
  // CHECK-FIXES: {{^}}  delete single;
}

struct Noisy { ~Noisy(); };
static void release(void *p) { if (p) MUST(cudaFree(p)); }
cudaError_t inexact(cudaChannelFormatDesc format) {
  Noisy *objects;
  cudaArray_t array;
  float stack[4], *heap = (float *)malloc(64);
  MUST(cudaMallocHost(&objects, 64));
  MUST(cudaMallocArray(&array, &format, 8));
  delete objects;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'delete' frees
  // CHECK-MESSAGES: note: no automatic fix: 'delete' also runs a destructor
  MUST(cudaFree(array));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} needs 'cudaFreeArray'
  // CHECK-MESSAGES: note: no automatic fix
  MUST(cudaFree(stack));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaFree' frees memory that it did not allocate
  release(heap);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaFree' frees memory that needs 'free'
  // CHECK-MESSAGES: note: no automatic fix: the function may free other memory
  return cudaFree(heap);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaFree' frees
  // CHECK-MESSAGES: note: no automatic fix: the status of the call is used
}

template <class T> class Staging {
  T *data;
public:
  Staging() { MUST(cudaMallocHost(&data, sizeof(T))); }
  ~Staging() { free(data); }
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'free' frees
  // CHECK-FIXES: ~Staging() { (void)cudaFreeHost(data); }
};
template class Staging<int>;
template class Staging<double>;

template <bool Pinned> void by_argument() {
  float *p;
  if constexpr (Pinned)
    MUST(cudaMallocHost(&p, 64));
  else
    MUST(cudaMalloc(&p, 64));
  MUST(cudaFree(p));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaFree' frees
  // CHECK-MESSAGES: note: no automatic fix: another instantiation may allocate in another way
}
template void by_argument<true>();
template void by_argument<false>();

class Either {
  float *data;
  bool pinned;
public:
  Either(bool pin) : pinned(pin) {
    if (pin) MUST(cudaMallocHost(&data, 64));
    else data = new float[16];
  }
  ~Either() {
    if (pinned) (void)cudaFreeHost(data);
    else delete[] data;
  }
};

void matched(cudaStream_t s) {
  float *p;
  CUdeviceptr d;
  MUST(cudaMallocAsync(&p, 64, s));
  MUST(cudaFree(p));
  MUST(cudaMalloc(&p, 64));
  MUST(cudaFreeAsync(p, s));
  (void)cuMemAlloc(&d, 64);
  MUST(cudaFree((void *)d));
  MUST(cudaFree(nullptr));
  // Not CUDA's business.
  p = new float;
  free(p);
}

void beside_the_right_call(bool pin) {
  float *maybe = nullptr, *heap = (float *)malloc(64);
  if (pin)
    MUST(cudaMallocHost(&maybe, 64));
  if (pin)
    MUST(cudaFreeHost(maybe));
  else
    free(maybe);
  free(heap);
  (void)cudaFree(heap);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaFree' frees
  // CHECK-MESSAGES: note: no automatic fix: the function also frees it with 'free'
}
static void free_any(void *p) {
  if (cudaFreeHost(p) != cudaSuccess)
    free(p);
}
void through_a_fallback() {
  void *p;
  MUST(cudaMallocHost(&p, 64));
  free_any(p);
}
