// RUN: %check_tidy %s cuda-unchecked-call %t --arch sm_86 --option Strict=true
// RUN: %check_tidy %s cuda-unchecked-call %t --arch sm_86 --option Strict=true --prefix ,STRICT --option RequireCheckInFile=true
#include "Inputs/api.h"
#include "Inputs/must.h"
#include <cassert>
#include <cuda.h>

void dropped(float **p, bool flag) {
  MUST(cudaSetDevice(0));
  cudaMalloc(p, 64);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'cudaMalloc' is dropped
  // CHECK-FIXES: {{^}}  MUST(cudaMalloc(p, 64));
  if (flag)
    cudaFree(*p);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'cudaFree'
    // CHECK-FIXES: {{^}}    MUST(cudaFree(*p));
  else
    flag ? cudaDeviceReset() : cudaSuccess;
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status
    // CHECK-MESSAGES: note: no automatic fix: it is not a statement of its own
  cuMemFree(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'cuMemFree'
  // CHECK-MESSAGES: note: no automatic fix: the file uses no macro that checks the CUDA driver
}

cudaError_t overwritten(float **a, float **b, bool flag) {
  cudaError_t e = cudaMalloc(a, 64);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'cudaMalloc' is put in 'e' and never read
  e = cudaMalloc(b, 64);
  if (flag)
    e = cudaMemset(*b, 0, 64);
  int unread = cudaSetDevice(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'cudaSetDevice' is put in 'unread'
  return e;
}

void read_in_other_ways(float **p) {
  cudaError_t asserted = cudaMalloc(p, 64);
  assert(asserted == cudaSuccess);
  cudaError_t debugged = cudaMalloc(p, 64);
#ifdef VERBOSE
  printf("%d\n", debugged);
#endif
  cudaError_t voided = cudaMalloc(p, 64);
  (void)voided;
  [[maybe_unused]] cudaError_t marked = cudaMalloc(p, 64);
  cudaError_t captured;
  auto failed = [&] { return captured != cudaSuccess; };
  captured = cudaMalloc(p, 64);
  if (failed())
    return;
  cudaError_t handled = cudaSuccess;
  try {
    handled = cudaMalloc(p, 64);
    delete new int;
  } catch (...) {
    printf("%d\n", handled);
  }
}

void deliberate(void *p, cudaStream_t s) {
  (void)cudaFree(p);
  static_cast<void>(cudaFree(p));
  cudaStreamQuery(s);
  cudaDeviceEnablePeerAccess(1, 0);
  cudaGetLastError();
}

static void must_be_fine() { MUST(cudaPeekAtLastError()); }
void checkCudaError(const char *what);
void through_helper(void *p) { cudaFree(p); must_be_fine(); }
void through_other_file(void *p) { cudaFree(p); checkCudaError("free"); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status
static void release(void *p) { cudaFree(p); }
void through_caller(void *p) { release(p); must_be_fine(); }

void cleared_before_the_check(void *p) {
  cudaFree(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status
  // CHECK-FIXES: MUST(cudaFree(p));
  MUST(cudaSetDevice(0));
  cudaGetLastError();
  must_be_fine();
}

// The last error is the runtime's alone.
void driver_call() {
  cuInit(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'cuInit'
  must_be_fine();
}

static cudaError_t passes_on(void *p) { return cudaFree(p); }
static cudaError_t logs(cudaError_t e) { return printf("%d", e), e; }
static cudaError_t stops(void *p) { MUST(cudaFree(p)); return cudaSuccess; }
#define UNCHECKED_IN_RELEASE(call) call
#define FREE_BOTH(a, b) do { cudaFree(a); cudaFree(b); } while (0)
void own_functions(void *p) {
  passes_on(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'passes_on'
  // CHECK-FIXES: MUST(passes_on(p));
  logs(cudaFree(p));
  stops(p);
  UNCHECKED_IN_RELEASE(cudaFree(p));
  FREE_BOTH(p, p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status
  // CHECK-MESSAGES: note: no automatic fix: it is inside a macro
}

struct Owner {
  void *p;
  ~Owner() { cudaFree(p); }
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status
  // CHECK-MESSAGES: note: check it, or cast it to void: this may run at exit, after
  // CHECK-FIXES: ~Owner() { cudaFree(p); }
};
int devices() {
  int count = 0;
  cudaGetDeviceCount(&count);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status
  // CHECK-MESSAGES: note: check it, or cast it to void: the program may expect
  // CHECK-FIXES: {{^}}  cudaGetDeviceCount(&count);
  return count;
}

template <class T> void make(T **p) {
  cudaMalloc(p, sizeof(T));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status
  // CHECK-FIXES: MUST(cudaMalloc(p, sizeof(T)));
}
template void make(int **);
template void make(float **);

// A check would turn these failures into an abort.
static void tear_down(void *p) { cudaFreeHost(p); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status
// CHECK-MESSAGES: note: check it, or cast it to void: this may run at exit
struct Indirect {
  ~Indirect() { tear_down(nullptr); }
};
struct Deleter {
  void operator()(void *p) { cudaFree(p); }
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status
  // CHECK-MESSAGES: note: check it, or cast it to void: this may run at exit
};
void cleans_up(void *a, void **b) {
  if (cudaMalloc(b, 64) != cudaSuccess)
    cudaFree(a);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status
    // CHECK-MESSAGES: note: check it, or cast it to void: after one failure
}

void free_pool(void *p) { cudaFree(p); }
// CHECK-MESSAGES-STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: the status
// CHECK-MESSAGES-STRICT: note: check it, or cast it to void: this may run at exit
static void undo(void *p) { cudaFree(p); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status
// CHECK-MESSAGES: note: check it, or cast it to void: after one failure
void set_up(void *a, void **b) {
  if (cudaMalloc(b, 64))
    undo(a);
}
