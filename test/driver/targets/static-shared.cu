// The limit is that of the machine code: nvcc does not assemble the PTX that it
// embeds beside sm_90a.
// REQUIRES: cuda13
// DEFINE: %{tidy} = %cuda_tidy --config={} --checks=-*,cuda-shared-memory-limits %s

// RUN: %nvcc -arch=sm_90a -fatbin %s -o %t
// RUN: %{tidy} -- %nvcc -arch=sm_90a | count 0
// RUN: %{tidy} -- %nvcc -gencode arch=compute_90,code=[compute_90,sm_90a] | count 0

// RUN: not %nvcc -arch=sm_90a -gencode arch=compute_90,code=sm_90 -fatbin %s -o %t
// RUN: %{tidy} -- %nvcc -arch=sm_90a -gencode arch=compute_90,code=sm_90 | FileCheck %s -DON=sm_90
// RUN: %{tidy} --arch=sm_90 -- %nvcc -arch=sm_90a | FileCheck %s -DON=sm_90
// RUN: %{tidy} --arch=sm_100a,sm_100f -- %nvcc | FileCheck %s -DON=sm_100f

__global__ void k(char *p) {
  // CHECK: 60000 bytes of static shared memory, over the limit of 49152 (on [[ON]])
  __shared__ char s[60000];
  s[threadIdx.x] = p[0];
  __syncthreads();
  p[threadIdx.x] = s[p[2] * 100];
}
