// What a name means is never guessed from a part of it.
// RUN: %tidy -checks='-*,cuda-memory-space,cuda-async-copy,cuda-error-macro' %s -- %cuda_flags --cuda-host-only \
// RUN:   | grep warning: | sort -t: -k2n | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ warning}}'
#include <cstdio>
#include <ctime>
#include <unistd.h>

#define EVERYWHERE __managed__
typedef float UnmanagedFloat;
EVERYWHERE float shared_with_gpu[4];
UnmanagedFloat host_only[4];
__global__ void clear(float *v) { *v = 0; }
void spaces() {
  clear<<<1, 1>>>(shared_with_gpu);
  clear<<<1, 1>>>(host_only);
  // CHECK: :[[@LINE-1]]:{{.*}} [cuda-memory-space]
}

float timed(const float *device, cudaStream_t s) {
  float *host;
  cudaMallocHost(&host, 4);
  cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, s);
  clock();
  return *host;
  // CHECK: :[[@LINE-1]]:{{.*}} [cuda-async-copy]
}

float told(const float *device, cudaStream_t s) {
  float *host;
  cudaMallocHost(&host, 4);
  cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, s);
  usleep(1000);
  return *host;
}

#define TRY_TWICE(call) do { if ((call) != cudaSuccess) { cudaError_t e = (call); if (e) abort(); } } while (0)
#define NO_RETRY(call) do { if ((call) != cudaSuccess) puts(cudaGetErrorString(call)); } while (0)
void repeats(void **p) {
  TRY_TWICE(cudaMalloc(p, 64));
  NO_RETRY(cudaMalloc(p, 64));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'NO_RETRY' evaluates its argument twice
}
