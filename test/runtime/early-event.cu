// An event orders only the work before its record, and a constant may name the default stream.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-stream-mismatch,cuda-byte-count' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
__global__ void fill(int *v) { v[threadIdx.x] = 1; }
void early(int *v, int *host, cudaEvent_t ready) {
  cudaStream_t work, copies;
  cudaStreamCreate(&work), cudaStreamCreate(&copies);
  cudaEventRecord(ready, work);
  fill<<<1, 32, 0, work>>>(v);
  cudaStreamWaitEvent(copies, ready);
  cudaMemcpyAsync(host, v, 128, cudaMemcpyDeviceToHost, copies);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpyAsync' needs what another stream writes
}
void again(int *v, int *host, cudaEvent_t ready) {
  cudaStream_t work, copies;
  cudaStreamCreate(&work), cudaStreamCreate(&copies);
  cudaEventRecord(ready, work);
  fill<<<1, 32, 0, work>>>(v);
  cudaEventRecord(ready, work);
  cudaStreamWaitEvent(copies, ready);
  cudaMemcpyAsync(host, v, 128, cudaMemcpyDeviceToHost, copies);
}

static const cudaStream_t Chores = cudaStreamLegacy;
void named(int *v) {
  cudaStream_t work;
  cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking);
  cudaMemsetAsync(v, 0, 128, Chores);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemsetAsync'
  fill<<<1, 32, 0, work>>>(v);
}

struct Histogram {
  int *counts;
  size_t bins;
  void make(size_t wanted) {
    bins = wanted;
    cudaMalloc(&counts, bins * sizeof(int));
    cudaMemset(counts, 0, (bins + 1) * sizeof(int));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemset' runs past the end
  }
};
