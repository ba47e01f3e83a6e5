// Memory that a class, a global or a helper has padded to whole blocks.
// RUN: %tidy -checks='-*,cuda-out-of-bounds,cuda-grid-rounding' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
__global__ void clear(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
int divUp(int a, int b) { return (a + b - 1) / b; }

float *allocate(size_t n) {
  float *v;
  cudaMalloc(&v, n * sizeof(float));
  return v;
}

void ofHelper(int n) {
  const int blocks = divUp(n, 256);
  clear<<<blocks, 256>>>(allocate(blocks * 256));
}

struct Field {
  float *values;
  int count;
  Field(int n) : values(allocate(divUp(n, 256) * 256)), count(n) {}
  void reset() { clear<<<divUp(count, 256), 256>>>(values); }
};

// That says nothing of a caller's memory.
__global__ void fill(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up
void ofCaller(float *v, int n) { fill<<<divUp(n, 256), 256>>>(v); }

struct View { float *values; int count; };
__global__ void halve(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] /= 2; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid is rounded up
void ofCallersStruct(View view) { halve<<<divUp(view.count, 256), 256>>>(view.values); }
