// RUN: %check_tidy %s cuda-error-macro %t --arch sm_86 --prefix ,DEBUG
// RUN: %check_tidy %s cuda-error-macro %t --arch sm_86 -- -DNDEBUG
#include "Inputs/must.h"
#include <cassert>
#include <cuda.h>
#include <curand.h>

#define ASSERTED(call) assert((call) == cudaSuccess)
void asserts(void **p, CUdeviceptr *d, cudaStream_t s) {
  assert(cudaMalloc(p, 64) == cudaSuccess);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMalloc' is inside an assert, so a build with NDEBUG does not call it
  ASSERTED(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaDeviceSynchronize' is inside an assert
  assert(!cuMemAlloc(d, 64));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cuMemAlloc' is inside an assert
  assert(cudaPeekAtLastError() == cudaSuccess);
  assert(cudaStreamQuery(s) == cudaSuccess);
  cudaError_t status = cudaFree(*p);
  ASSERTED(status);
  assert(cudaGetErrorString(status));
}

#define TWICE(call) do { if ((call) != cudaSuccess) puts(cudaGetErrorString(call)); } while (0)
#define NESTED(call) TWICE(call)
#define EITHER(call) do { if (verbose) MUST(call); else (void)(call); } while (0)
#define WARM_UP_AND_RUN(work) do { work; work; } while (0)
#define WITH_RETRY(call) do { if ((call) != cudaSuccess) MUST(call); } while (0)
void repeats(void **p, bool verbose) {
  TWICE(cudaMalloc(p, 64));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'TWICE' evaluates its argument twice, so 'cudaMalloc' runs again
  // CHECK-MESSAGES: note: the second evaluation
  NESTED(cudaGetLastError());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'NESTED' evaluates its argument twice
  TWICE(cudaPeekAtLastError());
  for (int i = 0; i < 2; ++i)
    EITHER(cudaFree(*p));
  WARM_UP_AND_RUN(MUST(cudaDeviceSynchronize()));
  WARM_UP_AND_RUN(cudaDeviceSynchronize());
  WITH_RETRY(cudaMalloc(p, 64));
}

#define COMPARES(call) do { if ((call) != cudaSuccess) abort(); } while (0)
template <class Status> void any_status(Status s) { if (s) abort(); }
cudaError_t libraries(curandGenerator_t g) {
  COMPARES(curandDestroyGenerator(g));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: a status of cuRAND is treated as one of the CUDA runtime
  MUST((cudaError_t)curandGenerateSeeds(g));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: a status of cuRAND is treated as one of the CUDA runtime
  if (CURAND_STATUS_SUCCESS != cudaSetDevice(0))
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: a status of the CUDA runtime is treated as one of cuRAND
    abort();
  int code = cuInit(0);
  if (code == cudaErrorNoDevice)
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: a status of the CUDA driver is treated as one of the CUDA runtime
    abort();
  any_status(curandGenerateSeeds(g));
  if (curandGenerateSeeds(g) != CURAND_STATUS_SUCCESS || cuInit(0) != 0)
    abort();
  return static_cast<cudaError_t>(cuCtxSynchronize());
}

#define RUNS_THEN_TESTS(call) do { call; if ((call) != cudaSuccess) abort(); } while (0)
cudaError_t upload(void *p);
void more(void *p, cudaPointerAttributes *a) {
  RUNS_THEN_TESTS(cudaFree(p));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'RUNS_THEN_TESTS' evaluates its argument twice
  assert(upload(p) == cudaSuccess);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'upload' is inside an assert
  assert(cudaPointerGetAttributes(a, p) == cudaSuccess && a->type == cudaMemoryTypeDevice);
}

#define ASSERTS_AGAIN(call) if ((call) != 0) assert((call) == 0)
void alsoOutside(CUdeviceptr d) {
  // CHECK-MESSAGES-DEBUG: :[[@LINE+1]]:{{[0-9]+}}: warning: 'ASSERTS_AGAIN' evaluates its argument twice
  ASSERTS_AGAIN(cuMemFree(d));
}
