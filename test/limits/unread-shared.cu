// The optimiser removes shared memory that is never read. nvcc agrees with each verdict.
//
// DEFINE: %{check} = %cuda_tidy --config={} --checks=-*,cuda-shared-memory-limits %s -- %nvcc -arch=sm_80
// RUN: %{check} -DSET== | count 0 && %nvcc -arch=sm_80 -cubin -o %t -DSET== %s
// RUN: %{check} -DSET=+= | FileCheck %s && not %nvcc -arch=sm_80 -cubin -o %t -DSET=+= %s
// RUN: %{check} -DSET== -G | FileCheck %s && not %nvcc -arch=sm_80 -cubin -o %t -DSET== -G %s
// CHECK: warning: the kernel has 52000 bytes of static shared memory
__global__ void swap(float *v) {
  __shared__ float tile[12000], trace[1000];
  trace[threadIdx.x] SET v[threadIdx.x];
  tile[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = tile[threadIdx.x ^ 1];
}
