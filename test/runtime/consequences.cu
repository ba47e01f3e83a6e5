// Which dropped statuses can change a result, and which are pedantic.
// RUN: %check_tidy %s cuda-unchecked-call %t --no-compile
// RUN: %check_tidy %s cuda-unchecked-call %t --no-compile --option Strict=true --prefix ,STRICT

#include <cstdio>
#include <cstdlib>

// Fixes are tested elsewhere, so no checking macro is defined here.
void require(cudaError_t status);
__global__ void work(float *v);

void matters(float **v, float *host, cudaStream_t *s, cudaEvent_t done) {
  cudaMalloc(v, 64);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the status of 'cudaMalloc'
  cudaStreamCreate(s);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the status of 'cudaStreamCreate'
  cudaMemset(*v, 0, 64);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the status of 'cudaMemset'
  cudaEventRecord(done, *s);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the status of 'cudaEventRecord'
  cudaMemcpy(host, *v, 64, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the status of 'cudaMemcpy'
}

void harmless(float *v, cudaStream_t s, cudaDeviceProp *p) {
  cudaGetDeviceProperties(p, 0);
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning:
  // CHECK-MESSAGES-STRICT: note: pedantic: if the device cannot be used
  cudaFuncSetCacheConfig(work, cudaFuncCachePreferL1);
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning:
  // CHECK-MESSAGES-STRICT: note: pedantic: the program works without this call
  cudaFree(v);
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning:
  // CHECK-MESSAGES-STRICT: note: pedantic: a failed release
  cudaStreamDestroy(s);
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning:
  cudaDeviceReset();
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning:
}

struct Timer {
  cudaEvent_t ends[2];
  void start() { cudaEventRecord(ends[0]); }
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:18: warning:
  // CHECK-MESSAGES-STRICT: note: pedantic: a failed timer
  void read(float *ms) { cudaEventElapsedTime(ms, ends[0], ends[1]); }
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:26: warning:
};

void leaves(bool isBad, bool isDone, float *host, float *v) {
  if (isBad) {
    cudaMemcpy(host, v, 64, cudaMemcpyDeviceToHost);
    // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:5: warning:
    // CHECK-MESSAGES-STRICT: note: pedantic: the program is already failing
    exit(1);
  }
  if (isDone) {
    cudaMemcpy(host, v, 64, cudaMemcpyDeviceToHost);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning:
    exit(0);
  }
}

void laterCallReports(float *host, float *v) {
  cudaDeviceSynchronize();
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning:
  // CHECK-MESSAGES-STRICT: note: pedantic: a later checked call
  require(cudaMemcpy(host, v, 64, cudaMemcpyDeviceToHost));
}

void resultIsReadFirst() {
  float *v;
  require(cudaMallocManaged(&v, 64));
  work<<<1, 16>>>(v);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning:
  printf("%f\n", v[0]);
  require(cudaFree(v));
}

static cudaError_t release(float *v) { return cudaFree(v); }
static cudaError_t renew(float **v) {
  return cudaFree(*v) ? cudaErrorUnknown : cudaMalloc(v, 64);
}
void throughHelpers(float *a, float **b) {
  release(a);
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning:
  renew(b);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning:
}

cudaError_t failing(cudaError_t e, cudaStream_t s, float *v) {
  if (cudaStreamQuery(s) == cudaErrorNotReady) {
    puts("busy");
  } else {
    cudaMemset(v, 0, 64);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning:
    return cudaSuccess;
  }
  if (cudaSuccess != e) {
    cudaMemset(v, 0, 64);
    // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:5: warning:
    return e;
  }
  if (cudaMalloc(&v, 64) != cudaSuccess) {
    require(cudaMallocManaged(&v, 64));
    cudaMemset(v, 0, 64);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning:
  }
  if (v) {
    cudaMemset(v, 0, 64);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning:
    if (s)
      return cudaSuccess;
    throw 1;
  }
  return e;
}

#define THEN_CLEAR(call, v) do { require(call); cudaMemset(v, 0, 64); } while (0)
static cudaError_t needGpu() {
  int count = 0;
  const cudaError_t e = cudaGetDeviceCount(&count);
  return count ? e : cudaErrorNoDevice;
}
void lookAlikes(float *v) {
  THEN_CLEAR(cudaMalloc(&v, 64), v);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the status of 'cudaMemset'
  needGpu();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the status of 'needGpu'
}
