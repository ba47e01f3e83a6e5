// What a launch says of a kernel whose block is not a constant.
// RUN: %tidy -checks='-*,cuda-divergent-barrier,cuda-index-overflow' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#define ITEMS(i, n) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)

__global__ void whole(int n) { ITEMS(i, n) __syncthreads(); }
__global__ void ragged(int n) { ITEMS(i, n) __syncthreads(); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: barrier is not reached

void run(int rows, int width, int other) {
  const int threads = width > 1024 ? 1024 : width;
  whole<<<rows, threads>>>(rows * width);
  whole<<<rows, width>>>(width * rows * 2);
  ragged<<<rows, threads>>>(rows * other);
}

template <int Kind> __global__ void chosen(float *v) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < 64)
    __syncthreads();
  v[i] = Kind;
}

template <int Kind> void choose(float *v) {
  if (Kind == 1)
    chosen<Kind><<<8, 64>>>(v);
}

void both(float *v) {
  choose<0>(v);
  choose<1>(v);
}

__global__ void ofSize() {
  if (threadIdx.x < 64)
    __syncthreads();
}
__global__ void ofLargerSize() {
  if (threadIdx.x < 64)
    __syncthreads();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: barrier is not reached
  // CHECK-NOT: assuming
}

void tested(int threads) {
  if (threads == 64)
    ofSize<<<1, threads>>>();
  else if (threads == 128)
    ofLargerSize<<<1, threads>>>();
}
