// Releases in templates that nothing instantiates.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-mismatched-free' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <cstdlib>
#include <utility>
template <class T> void managed(size_t n) {
  T *mirror = nullptr, *plain = new T[n], *right;
  cudaMallocManaged(&mirror, n * sizeof(T));
  cudaMalloc(&right, n);
  delete[] mirror;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'delete[]' frees memory that needs 'cudaFree'
  cudaFree(plain);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaFree' frees memory that needs 'delete[]'
  cudaFree(right);
}
template <class T> struct Ring {
  Ring() : slots(nullptr) { cudaMallocHost(&slots, 8 * sizeof(T)); }
  ~Ring();
  T *slots;
};
template <class T> Ring<T>::~Ring() {
  if (slots) cudaFree(slots);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaFree' frees memory that needs 'cudaFreeHost'
}
template <class T, bool IsPinned> struct Either {
  Either() {
    if (IsPinned) cudaMallocHost(&data, 8);
    else data = static_cast<T *>(malloc(8));
  }
  ~Either() { IsPinned ? void(cudaFreeHost(data)) : free(data); }
  T *data;
};
template <class T> void exchanged(T *other) {
  T *own, *swapped, *given = other;
  cudaMalloc(&own, 8), cudaMalloc(&swapped, 8);
  if (!given) cudaMalloc(&given, 8);
  own = other;
  std::swap(swapped, other);
  free(own), free(swapped), free(given);
}
template <class T> struct Slot {
  Slot() { slot = new T *, cudaMalloc(slot, 8); }
  ~Slot() { cudaFree(*slot); }
  T **slot;
};
struct Matrix { float *elements; };
template <class T> void twoObjects(Matrix host) {
  Matrix device;
  cudaMalloc(&device.elements, 64);
  free(host.elements);
}
template <class T> struct Base {
  Base() { cudaMalloc(&data, 8); }
  ~Base() { if (isOnHost) free(data); }
  T *data;
  bool isOnHost;
};
template <class T> __global__ void onDevice() {
  T *own;
  cudaMalloc(&own, 8);
  free(own);
}
