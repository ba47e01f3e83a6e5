// From CUDA 13, the end of a capture reports a launch that was refused in it.
// RUN: %check_tidy %s cuda-unchecked-launch %t --arch sm_86
// RUN: %if cuda12 %{ %check_tidy %s cuda-unchecked-launch %t --arch sm_86 --cuda12 --prefix ,OLD %}
#include "Inputs/must.h"
#include <cuda.h>
__global__ void fill(float *v) { v[threadIdx.x] = 1.f; }

void warmed_up(float *v, cudaStream_t s, cudaGraph_t *graph) {
  for (int round = 0; round < 2; ++round) {
    fill<<<1, 1, 0, s>>>(v);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: nothing checks whether this launch was refused
    MUST(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
    fill<<<1, 2, 0, s>>>(v);
    // CHECK-MESSAGES-OLD: :[[@LINE-1]]:5: warning: nothing
    MUST(cudaStreamEndCapture(s, graph));
    fill<<<1, 3, 0, s>>>(v);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: nothing
  }
}

void end_unchecked(float *v, cudaStream_t s, cudaGraph_t *graph) {
  MUST(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  fill<<<1, 4, 0, s>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: nothing
  (void)cudaStreamEndCapture(s, graph);
}

CUresult by_the_driver(float *v, cudaStream_t s, CUgraph *graph) {
  fill<<<1, 5, 0, s>>>(v);
  // CHECK-MESSAGES-OLD: :[[@LINE-1]]:3: warning: nothing
  return cuStreamEndCapture(s, graph);
}

static void step(float *v, cudaStream_t s) { fill<<<1, 6, 0, s>>>(v); }
// CHECK-MESSAGES-OLD: :[[@LINE-1]]:46: warning: nothing
static void seal(cudaStream_t s, cudaGraph_t *graph) { MUST(cudaStreamEndCapture(s, graph)); }
static void record(float *v, cudaStream_t s, cudaGraph_t *graph) {
  MUST(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  step(v, s);
  seal(s, graph);
}
void before_a_whole_capture(float *v, cudaStream_t s, cudaGraph_t *graph) {
  fill<<<1, 7, 0, s>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: nothing
  // CHECK-FIXES: {{^}}  fill<<<1, 7, 0, s>>>(v);
  // CHECK-FIXES-NEXT: {{^}}  MUST(cudaGetLastError());
  record(v, s, graph);
}
