// Handles and static variables keep a stream that is not the current one.
//
// REQUIRES: torch, cuda-libraries
// RUN: %cuda_tidy --config={} --checks='-*,cuda-stream-mismatch' --arch=sm_86 %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include "Inputs/torch.h"
#include <cublas_v2.h>
#include <cusolverDn.h>
#include <cusparse.h>

void ownHandle(Tensor t, float by) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSscal(handle, 32, &by, t.data_ptr<float>(), 1);
  // CHECK: :[[@LINE-1]]:3: warning: this handle is given no stream
  cublasSscal(handle, 32, &by, t.data_ptr<float>(), 1);
  cublasDestroy(handle);
}
void withStream(Tensor t, float by) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetStream(handle, getCurrentCUDAStream());
  cublasSscal(handle, 32, &by, t.data_ptr<float>(), 1);
}
void prepare(cublasHandle_t);
cublasHandle_t currentHandle();
void byOthers(Tensor t, float by) {
  cublasHandle_t own, given = currentHandle();
  cublasCreate(&own);
  prepare(own);
  cublasSscal(own, 32, &by, t.data_ptr<float>(), 1);
  cublasSscal(given, 32, &by, t.data_ptr<float>(), 1);
}
void fenced(Tensor t, float by) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  cudaDeviceSynchronize();
  cublasSscal(handle, 32, &by, t.data_ptr<float>(), 1);
  cudaDeviceSynchronize();
}

void kept(Tensor t) {
  static auto stream = getCurrentCUDAStream();
  // CHECK: :[[@LINE-1]]:24: warning: 'stream' keeps the stream of the first call
  negate<<<1, 32, 0, stream>>>(t.data_ptr<float>());
}
void renewed(Tensor t) {
  static cudaStream_t stream = getCurrentCUDAStream();
  stream = getCurrentCUDAStream();
  negate<<<1, 32, 0, stream>>>(t.data_ptr<float>());
}
int notStreams() {
  static const int device = getCurrentCUDAStream().device_index();
  static cudaStream_t first = getCurrentCUDAStream();
  TORCH_CHECK(first == getCurrentCUDAStream().stream());
  return device;
}

// A descriptor has no stream, and a query of a size starts no work.
void described(Tensor t) {
  cusparseDnVecDescr_t vector;
  cusparseCreateDnVec(&vector, 32, nullptr, CUDA_R_32F);
  cusparseDnVecSetValues(vector, t.data_ptr<float>());
}
int workSize(Tensor t) {
  cusolverDnHandle_t handle;
  cusolverDnCreate(&handle);
  int size;
  cusolverDnSgetrf_bufferSize(handle, 32, 32, t.data_ptr<float>(), 32, &size);
  return size;
}
