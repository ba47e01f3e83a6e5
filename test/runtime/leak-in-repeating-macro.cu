// A checking macro that spells its argument twice hands nothing on.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-resource-leak' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#define MUST(call) if (call != cudaSuccess) throw cudaGetErrorName(call)

struct Lists {
  Lists();
  ~Lists();
  int *starts, *counts, *items;
};
Lists::Lists() {
  MUST(cudaMalloc(&starts, 64));
  MUST(cudaMalloc(&counts, 64));
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'counts' is never given to 'cudaFree'
  MUST(cudaMalloc(&items, 64));
}
Lists::~Lists() {
  cudaFree(starts);
  cudaFree(items);
}
