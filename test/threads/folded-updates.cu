// Plain updates at an index that several items share.
// RUN: %tidy -checks='-*,cuda-global-memory-race' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#define ITEMS(i, n) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)

__global__ void byRow(const float *v, float *sums, int n, int columns) {
  ITEMS(i, n) sums[i / columns] += v[i];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'sums'
  // CHECK: note: the index is a quotient
}

__global__ void byColumn(const float *v, float *sums, int n, int columns) {
  ITEMS(i, n) sums[i % columns] += v[i];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'sums'
}

__global__ void splat(const float2 *places, float *image, int n, int count, int width) {
  ITEMS(i, n) {
    const int x = floorf(places[i].x), y = floorf(places[i].y);
    image[(i / count * width + y) * width + x] += 1;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'image'
  }
}

__global__ void apart(const float *v, float *out, int n, int rows, int columns) {
  ITEMS(i, n) {
    const int row = i / columns;
    out[i % columns * rows + row] += v[i];
    out[(i - row * columns) * rows + row] += v[i];
  }
}

__global__ void leaders(const float *v, float *sums, int n, int columns) {
  ITEMS(i, n) if (i % columns == 0) sums[i / columns] += v[i];
}

__global__ void edges(const int2 *ends, float *sums, float2 *pairs, int n) {
  ITEMS(i, n) {
    const int2 edge = ends[i];
    sums[edge.x] += 1.5f;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'sums'
    // CHECK: note: the code has an atomic for another element that the data pick
    atomicAdd(&sums[edge.y], 1.5f);
    pairs[edge.x].x += 1.5f;
    atomicAdd(&pairs[edge.y].y, 1.5f);
  }
}
__global__ void apart(const int *a, const int *b, float *rows, float *halves, int n, int width) {
  ITEMS(i, n) {
    rows[i * width + a[i]] += 1.5f;
    atomicAdd(&rows[i * width + b[i]], 1.5f);
    halves[a[i]] += 1.5f;
    atomicAdd(&halves[n + b[i]], 1.5f);
  }
}
