// The same findings from a toolkit that has the names and from one that lacks them.
// REQUIRES: cuda12, cuda13
// RUN: %check_tidy %s cuda-removed-api %t --cuda12
// RUN: not %tidy --config={} -checks=-*,cuda-removed-api %s -- %cuda_flags --cuda-host-only -ferror-limit=0 \
// RUN:   -DPROJECT_HAS_CUDA_13 \
// RUN:   | grep -v '^ ' | FileCheck %s --check-prefix=CHECK-MESSAGES --implicit-check-not='{{[0-9]: warning}}'
#include <cuda.h>

#define CHECK(call) report(call, #call)
#define SYNC() cudaThreadSynchronize()
// CHECK-FIXES: #define SYNC() cudaDeviceSynchronize()
#define NEW_TOOLKIT (__CUDACC_VER_MAJOR__ > 12)
void report(int, const char *);
struct Board { int clockRate; cudaDeviceProp gpu; };
cudaDeviceProp query();

int fields(cudaDeviceProp *all, Board board) {
  int a = all[1].clockRate;
// CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'cudaDeviceProp::clockRate' was removed in CUDA 13; ask cudaDeviceGetAttribute for cudaDevAttrClockRate
  auto b = query().computeMode * 2;
// CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'cudaDeviceProp::computeMode' was removed in CUDA 13
  if (board.gpu.deviceOverlap)
// CHECK-MESSAGES: :[[@LINE-1]]:17: warning: 'cudaDeviceProp::deviceOverlap' was removed in CUDA 13
    report(all->memoryClockRate, "clockRate");
// CHECK-MESSAGES: :[[@LINE-1]]:17: warning: 'cudaDeviceProp::memoryClockRate' was removed in CUDA 13
  return board.clockRate;
}
template <class P> int timeout(const P &p) {
  return p.kernelExecTimeoutEnabled;
// CHECK-MESSAGES: :[[@LINE-1]]:12: warning: 'cudaDeviceProp::kernelExecTimeoutEnabled' was removed in CUDA 13
}
int instantiate() { return timeout(query()); }

void names() {
  cudaThreadSynchronize();
// CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'cudaThreadSynchronize' was removed in CUDA 13; use cudaDeviceSynchronize
// CHECK-FIXES: {{^}}  cudaDeviceSynchronize();
  ::cudaThreadExit();
// CHECK-MESSAGES: :[[@LINE-1]]:5: warning: 'cudaThreadExit' was removed in CUDA 13
// CHECK-FIXES: ::cudaDeviceReset();
  CHECK(cudaThreadExit());
// CHECK-MESSAGES: :[[@LINE-1]]:9: warning: 'cudaThreadExit' was removed in CUDA 13
// CHECK-FIXES: CHECK(cudaDeviceReset());
  SYNC();
// CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'cudaThreadSynchronize' was removed
  cudaLaunchParams launch;
// CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'cudaLaunchParams' was removed in CUDA 13
#if CUDART_VERSION >= 11000
  cudaThreadSetLimit(cudaLimitStackSize, 1);
// CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'cudaThreadSetLimit' was removed in CUDA 13
// CHECK-FIXES: cudaDeviceSetLimit(cudaLimitStackSize, 1);
#endif
}

void forms(float *p, cudaStream_t s, cudaMemLocation where, CUcontext c, size_t n) {
  CHECK(cudaMemPrefetchAsync(p, 4, cudaCpuDeviceId));
// CHECK-MESSAGES: :[[@LINE-1]]:9: warning: this form of 'cudaMemPrefetchAsync' was removed in CUDA 13
  cudaMemPrefetchAsync(p, 4, 0, s);
// CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this form of 'cudaMemPrefetchAsync' was removed in CUDA 13
  cudaMemAdvise(p, 4, cudaMemAdviseSetReadMostly, 0);
// CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this form of 'cudaMemAdvise' was removed in CUDA 13
  CHECK(cuCtxCreate(&c, 0, 0));
// CHECK-MESSAGES: :[[@LINE-1]]:9: warning: this form of 'cuCtxCreate' was removed in CUDA 13
  cudaStreamGetCaptureInfo(s, nullptr, nullptr, nullptr, nullptr, &n);
// CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this form of 'cudaStreamGetCaptureInfo' was removed in CUDA 13
  cudaMemPrefetchAsync(p, 4, where, 0, s);
  cudaMemAdvise(p, 4, cudaMemAdviseSetReadMostly, where);
  cudaStreamGetCaptureInfo(s, nullptr);
  cudaGraphInstantiate(nullptr, nullptr, nullptr, nullptr, 0);
}

int fenced(cudaDeviceProp p) {
#if CUDA_VERSION >= 13000
  return 0;
#else
  return p.clockRate;
#endif
#if !NEW_TOOLKIT
  return p.computeMode;
#endif
#ifndef PROJECT_HAS_CUDA_13
  return p.memoryClockRate;
#endif
#if KIT < 130
  p.major = 0;
  return p.clockRate;
#endif
#ifndef NO_CUDA_VERBOSITY
  p.major = 0;
  return p.clockRate;
// CHECK-MESSAGES: :[[@LINE-1]]:12: warning: {{.*}}clockRate
#endif
}

#if CUDART_VERSION >= 13000
inline cudaError_t cudaThreadGetLimit(size_t *, cudaLimit) { return cudaSuccess; }
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig
#endif
namespace own {
int cudaSetDoubleForHost(int);
template <class T> struct surface {};
surface<int> image;
} // namespace own
int supplied(int texture, int low, int high) {
  cudaThreadGetLimit(nullptr, cudaLimitStackSize);
  cudaThreadGetCacheConfig(nullptr);
  return own::cudaSetDoubleForHost(texture < low && low > high);
}
