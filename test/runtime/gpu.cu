// What the host checks assume about the runtime, asked of a real GPU.
// REQUIRES: gpu
// RUN: %nvcc -arch=native %s -o %t && %t | FileCheck %s
#include <cstdio>
#include <cstdlib>

__global__ void slowly_set(int *n, int value) {
  for (long long start = clock64(); clock64() - start < 200000000;) {}
  *n = value;
}
static void show(const char *what, cudaError_t status) {
  printf("%s: %s\n", what, cudaGetErrorName(status));
}
static int read_after(cudaStream_t s, int *dev) {
  int value;
  cudaMemset(dev, 0, 4);
  cudaDeviceSynchronize();
  slowly_set<<<1, 1, 0, s>>>(dev, 7);
  cudaMemcpy(&value, dev, 4, cudaMemcpyDeviceToHost);
  cudaDeviceSynchronize();
  return value;
}

int main() {
  int *dev, *pinned, pageable = 0;
  cudaMalloc(&dev, 4);
  cudaMallocHost(&pinned, 4);

  slowly_set<<<1, 2048>>>(dev, 1);
  show("synchronise", cudaDeviceSynchronize());
  // CHECK: synchronise: cudaSuccess
  printf("refusal kept: %d\n", cudaGetLastError() != cudaSuccess);
  // CHECK: refusal kept: 1

  show("wrong free", cudaFree(pinned));
  // CHECK: wrong free: cudaErrorInvalidValue
  cudaMemset(dev, 1, 4);
  show("after a later success", cudaGetLastError());
  // CHECK: after a later success: cudaErrorInvalidValue
  cudaMemcpy(&pageable, dev, 4, cudaMemcpyDeviceToHost);
  printf("filled: %d\n", pageable);
  // CHECK: filled: 16843009
  show("pinned as device", cudaMemcpy(dev, pinned, 4, cudaMemcpyDeviceToDevice));
  // CHECK: pinned as device: cudaSuccess

  cudaStream_t blocking, free_running;
  cudaStreamCreate(&blocking);
  cudaStreamCreateWithFlags(&free_running, cudaStreamNonBlocking);
  printf("blocking: %d\n", read_after(blocking, dev));
  // CHECK: blocking: 7
  printf("non-blocking: %d\n", read_after(free_running, dev));
  // CHECK: non-blocking: 0

  cudaGraph_t graph;
  cudaStreamBeginCapture(blocking, cudaStreamCaptureModeGlobal);
  slowly_set<<<1, 2048, 0, blocking>>>(dev, 1);
  bool failed = cudaStreamEndCapture(blocking, &graph) != cudaSuccess;
  printf("a refusal fails the capture from CUDA 13: %d\n", failed == (CUDART_VERSION >= 13000));
  // CHECK: a refusal fails the capture from CUDA 13: 1

  *pinned = 0;
  slowly_set<<<1, 1, 0, blocking>>>(dev, 9);
  cudaMemcpyAsync(pinned, dev, 4, cudaMemcpyDeviceToHost, blocking);
  printf("pinned: %d\n", *pinned);
  // CHECK: pinned: 0
  cudaMemcpyAsync(&pageable, dev, 4, cudaMemcpyDeviceToHost, blocking);
  printf("pageable: %d\n", pageable);
  // CHECK: pageable: 9

  int *managed;
  cudaMallocManaged(&managed, 4);
  for (int *filled : {dev, pinned, managed}) {
    slowly_set<<<1, 1>>>(dev, 1);
    cudaMemset(filled, 0, 4);
    printf("fill waited: %d\n", cudaStreamQuery(0) == cudaSuccess);
    cudaDeviceSynchronize();
  }
  // CHECK: fill waited: 0
  // CHECK: fill waited: 1
  // CHECK: fill waited: 1
}
