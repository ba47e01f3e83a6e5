// A launch by a function of the runtime is judged as one with <<<>>> is.
//
// RUN: %cuda_tidy --config={} --arch=sm_90 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
// The functions have other names if each thread has its own default stream.
// RUN: %cuda_tidy --config={} --arch=sm_90 %s -- -std=c++17 -DCUDA_API_PER_THREAD_DEFAULT_STREAM \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <cstdlib>
#define MUST(call) do { if ((call) != cudaSuccess) abort(); } while (0)

__global__ void unguarded(const float *in, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i];
// CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded up
}
__global__ void twice(const float *in, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}

void byList(const float *in, float *out, int n) {
  void *list[] = {&in, &out, &n};
  MUST(cudaLaunchKernel((void *)unguarded, dim3((n + 255) / 256), dim3(256), list, 0, 0));
}
void roundedDown(const float *in, float *out, int n) {
  cudaLaunchConfig_t config = {};
  config.gridDim = n / 256;
  config.blockDim = 256;
  MUST(cudaLaunchKernelEx(&config, twice, in, out, n));
// CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded down
}
void ofHost(const cudaLaunchConfig_t &config, float *out, int n) {
  float *in = (float *)malloc(n * sizeof(float));
  MUST(cudaLaunchKernelEx(&config, twice, in, out, n));
// CHECK: :[[@LINE-1]]:{{.*}} warning: argument 1 points to pageable host memory, which the kernel 'twice' cannot reach
}
void freed(float *in, float *out, int n) {
  void *list[] = {(void *)&in, (void *)&out, (void *)&n};
  MUST(cudaFree(in));
  MUST(cudaLaunchCooperativeKernel((void *)twice, dim3((n + 255) / 256), dim3(256), list));
// CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'twice' uses memory that has been freed
}
__global__ void count(int *sum) { atomicAdd(sum, 1); }
void unsetAndLost() {
  int *sum;
  MUST(cudaMalloc(&sum, sizeof(int)));
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'sum' is never given to 'cudaFree'
  void *list[] = {&sum};
// CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel adds to 'sum', which nothing has set
  MUST(cudaLaunchKernel(count, dim3(2), dim3(32), list));
}
void often() { for (int i = 0; i < 9; ++i) unsetAndLost(); }

// The kernel gets what the variables hold at the launch.
void changedLater(float *device, float *out, int n) {
  float *in = (float *)malloc(n * sizeof(float));
  int count = n;
  void *list[] = {&in, &out, &count};
  free(in);
  in = device;
  count = n / 256 * 256;
  MUST(cudaLaunchKernel(twice, dim3(n / 256), dim3(256), list));
}
void changedList(float *device, float *out, int n) {
  float *in = (float *)malloc(n * sizeof(float));
  void *list[] = {&in, &out, &n};
  list[0] = &device;
  MUST(cudaLaunchKernel(twice, dim3((n + 255) / 256), dim3(256), list));
  free(in);
}
struct Mirror {
  float *host, *device;
  operator float *() const { return device; }
};
void converted(const cudaLaunchConfig_t &config, float *device, float *out, int n) {
  const Mirror in{(float *)malloc(n * sizeof(float)), device};
  MUST(cudaLaunchKernelEx(&config, twice, in, out, n));
  free(in.host);
}
__global__ void reads(const float *in);
__global__ void part(float *v, int start) { v[start + threadIdx.x] = 0; }
void onTwoStreams(float *in, float *out) {
  cudaStream_t first, second;
  MUST(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
  MUST(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
  void *inputs[] = {&in};
  MUST(cudaLaunchKernel(reads, dim3(1), dim3(32), inputs, 0, first));
  MUST(cudaLaunchKernel(reads, dim3(1), dim3(32), inputs, 0, second));
  int start = 0;
  void *list[] = {&out, &start};
  MUST(cudaLaunchKernel(part, dim3(1), dim3(32), list, 0, first));
  start = 32;
  MUST(cudaLaunchKernel(part, dim3(1), dim3(32), list, 0, second));
  MUST(cudaStreamDestroy(first));
  MUST(cudaStreamDestroy(second));
}
void setBehindList(int zero) {
  int *sum;
  MUST(cudaMalloc(&sum, sizeof(int)));
  void *list[] = {&sum};
  MUST(cudaMemcpy(sum, &zero, sizeof(int), cudaMemcpyHostToDevice));
  MUST(cudaLaunchKernel(count, dim3(2), dim3(32), list));
  MUST(cudaFree(sum));
}
__global__ void link(int **table, int *row) { table[0] = row; }
void keptByKernel(int **table) {
  for (int i = 0; i < 9; ++i) {
    int *row;
    MUST(cudaMalloc(&row, 64));
    void *list[] = {&table, &row};
    MUST(cudaLaunchKernel(link, dim3(1), dim3(1), list));
  }
}
cudaError_t cudaLaunchCooperativeKernel(void (*kernel)(int *), int *argument);
void byOwnOverload(int *sum) { MUST(cudaLaunchCooperativeKernel(count, sum)); }
