// A helper that is given a kernel launches it with the sizes of each call.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-shared-memory-race,cuda-out-of-bounds' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
template <class Kernel, class... Args>
void launch(Kernel kernel, dim3 grid, dim3 block, size_t bytes, Args... args) {
  kernel<<<grid, block, bytes>>>(args...);
}

__global__ void twoRows(float *v) {
  extern __shared__ float rows[];
  rows[threadIdx.x] = v[threadIdx.x];
  rows[32 + threadIdx.x] = v[32 + threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = rows[63 - threadIdx.x];
}
__global__ void narrow(float *v) {
  __shared__ float tile[64];
  tile[threadIdx.x] = v[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: write past the end of 'tile'
  __syncthreads();
  v[threadIdx.x] = tile[0];
}

void run(float *v, int rows) {
  launch(twoRows, rows, 32, 256, v);
  launch(narrow, rows, 128, 0, v);
}
