// Old shuffles under conditions on a kernel's input.
// RUN: rm -rf %t && mkdir -p %t/.git && cd %t && cp %s k.cu
// RUN: %cuda_tidy --migrate --arch=sm_80 k.cu -- && grep -v RUN k.cu | grep -v CHECK | FileCheck %s

struct Job {
  int rows;
  float *v;
};

__global__ void rows(const int *ends, int *starts, float *v) {
  const int row = threadIdx.x / 32;
  for (int k = starts[row]; k < ends[row]; k += 32)
    v[k] = __shfl_down(v[k], 1);
  // CHECK: __shfl_down_sync(0xffffffffu, v[k], 1)
}

__global__ void field(Job job, const Job *other) {
  if (blockIdx.x < job.rows && other->rows > 0)
    job.v[0] = __shfl_down(1.f, 2);
  // CHECK: __shfl_down_sync(0xffffffffu, 1.f, 2)
}

__global__ void modes(float *v, int mode) {
  switch (mode) {
  case 1:
    v[0] = __shfl_down(1.f, 3);
    // CHECK: __shfl_down_sync(0xffffffffu, 1.f, 3)
  }
}

__global__ void leaves(float *v, int mode) {
  switch (mode) {
  case 1:
    if (threadIdx.x == 0)
      break;
    v[0] = __shfl_down(1.f, 4);
    // CHECK: __shfl_down(1.f, 4)
  }
}

__device__ float ofFirst(const float *own) { return own[0] > 0 ? __shfl_down(1.f, 5) : 0; }
// CHECK: __shfl_down(1.f, 5)

__global__ void differs(const int *ends, int *flags, Job job, float *v) {
  if (ends[threadIdx.x] > 0)
    v[0] = __shfl_down(1.f, 6);
  // CHECK: __shfl_down(1.f, 6)
  flags[0] = threadIdx.x;
  if (flags[0] > 0)
    v[0] = __shfl_down(1.f, 7);
  // CHECK: __shfl_down(1.f, 7)
  job.rows = threadIdx.x;
  if (job.rows > 0)
    v[0] = __shfl_down(1.f, 8);
  // CHECK: __shfl_down(1.f, 8)
  const float own[1] = {v[threadIdx.x]};
  v[1] = ofFirst(own);
  const int *mine = ends + threadIdx.x;
  if (mine[0] > 0)
    v[0] = __shfl_down(1.f, 9);
  // CHECK: __shfl_down(1.f, 9)
}

__device__ float untilFound(const int *found) { return found[0] == 0 ? __shfl_down(1.f, 11) : 0; }
// CHECK: __shfl_down(1.f, 11)
__global__ void search(int *found) {
  if (untilFound(found) > 0)
    atomicExch(found, 1);
}

void run(int *k, float *v) { rows<<<1, 128>>>(k, k, v); }
