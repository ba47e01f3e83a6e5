// RUN: %check_tidy %s cuda-unchecked-launch %t --arch sm_86
// RUN: %check_tidy %s cuda-unchecked-launch %t --arch sm_86 --prefix ,STRICT --option RequireCheckInFile=true
// RUN: %check_tidy %s cuda-unchecked-launch %t --arch sm_86 -- -DNDEBUG
#include "Inputs/api.h"
#include "Inputs/must.h"
#include <cassert>
__global__ void fill(float *v) { v[threadIdx.x] = 1.f; }

void synchronised(float *v) {
  fill<<<1, 1>>>(v); // stays here
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing checks whether this launch was refused
  // CHECK-MESSAGES: note: a synchronise does not report
  // CHECK-FIXES: {{^}}  fill<<<1, 1>>>(v); // stays here{{$}}
  // CHECK-FIXES-NEXT: {{^}}  MUST(cudaGetLastError());{{$}}
  MUST(cudaDeviceSynchronize());
}
void shapes(float *v, int n) {
  if (n)
    fill<<<1, 2>>>(v);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing
    // CHECK-FIXES: {{^}}    { fill<<<1, 2>>>(v); MUST(cudaGetLastError()); }
  else { fill<<<1, 3>>>(v); }
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing
  // CHECK-FIXES: else { fill<<<1, 3>>>(v); MUST(cudaGetLastError()); }
  switch (n) {
  case 4: fill<<<1, 4>>>(v); break;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing
  // CHECK-FIXES: case 4: fill<<<1, 4>>>(v); MUST(cudaGetLastError()); break;
  }
#define LAUNCH(threads) fill<<<1, threads>>>(v)
  LAUNCH(5);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing
  // CHECK-MESSAGES: note: no automatic fix: it is inside a macro
  return fill<<<1, 6>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing
  // CHECK-MESSAGES: note: no automatic fix: it is not a statement of its own
}
void checked_too_early(float *v) {
  MUST(cudaGetLastError());
  fill<<<1, 7>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing
}
void cleared(float *v) {
  fill<<<1, 8>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing
  (void)cudaGetLastError();
  MUST(cudaGetLastError());
}

void after_a_loop(float *v, int n) {
  for (int i = 0; i < n; ++i)
    fill<<<1, 32>>>(v);
  MUST(cudaPeekAtLastError());
}
struct Guard {
  ~Guard() { MUST(cudaGetLastError()); }
};
void by_a_destructor(float *v) {
  Guard guard;
  fill<<<1, 32>>>(v);
}
void in_debug_builds(float *v) {
  fill<<<1, 32>>>(v);
  assert(cudaPeekAtLastError() == cudaSuccess);
}
template <class Work> void timed(Work work) {
  work();
  MUST(cudaGetLastError());
}
void in_a_lambda(float *v) {
  timed([=] { fill<<<1, 32>>>(v); });
}

static void inner(float *v) { fill<<<1, 32>>>(v); }
static void outer(float *v) { inner(v); }
static void shared(float *v) { fill<<<1, 9>>>(v); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: nothing
void careful(float *v) {
  outer(v);
  shared(v);
  MUST(cudaGetLastError());
}
void careless(float *v) { shared(v); }

// Code in other files may check.
void declared_in_a_header(float *v) {
  fill<<<1, 10>>>(v);
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning: nothing
}
void calls_another_file(float *v) {
  fill<<<1, 11>>>(v);
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning: nothing
  finish(v);
}

static void in_a_table(float *v) { fill<<<1, 12>>>(v); }
// CHECK-MESSAGES-STRICT: :[[@LINE-1]]:36: warning: nothing
void (*table[])(float *) = {in_a_table};

void for_another_build(float *v) { fill<<<1, 32>>>(v); }
#ifdef OTHER_BUILD
cudaError_t other(float *v) { return for_another_build(v), cudaGetLastError(); }
#endif

static void verify() {
#ifdef DEBUG
  MUST(cudaGetLastError());
#endif
}
void in_a_debugging_helper(float *v) {
  fill<<<1, 32>>>(v);
  verify();
}
