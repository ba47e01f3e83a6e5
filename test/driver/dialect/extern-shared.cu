// Without -rdc, an `extern __shared__` variable of a known size is static.
// RUN: %nvcc -w -c %s -o %t.o
// RUN: %cuda_tidy --config={} %s -- %nvcc | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

template <int N> struct Tile { float cells[N]; };
template <int N> __global__ void tiled(float *v) {
  extern __shared__ Tile<N> tile;
  tile.cells[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = tile.cells[threadIdx.x ^ 1] * 0.1;
  // CHECK: :[[@LINE-1]]:50: warning: double literal '0.1'
}
template __global__ void tiled<32>(float *);

__global__ void sized(int *v) {
  __shared__ extern int slots[32];
  slots[threadIdx.x] = v[threadIdx.x];
  // CHECK: :[[@LINE-1]]:3: warning: write past the end of 'slots'
}
cudaError_t run(int *v) {
  sized<<<1, 64>>>(v);
  return cudaGetLastError();
}
