// The first or last entry of a row that may have none.
// RUN: %tidy -checks='-*,cuda-out-of-bounds' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
// RUN: %tidy -checks='-*,cuda-out-of-bounds' -config='{CheckOptions: {Strict: true}}' %s -- %cuda_flags \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__global__ void first(const int *offsets, const float *values, float *out) {
  const int from = offsets[blockIdx.x], to = offsets[blockIdx.x + 1];
  out[blockIdx.x] = values[from];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read of a row's first entry with no test that the row has one
  // CHECK: :[[@LINE-3]]:{{[0-9]+}}: note: where the row ends is read here, and never used
}

__global__ void last(const long *offsets, const char *values, char *out, int rows) {
  for (int row = threadIdx.x; row < rows; row += blockDim.x) {
    const long from = offsets[row];
    out[row] = values[offsets[row + 1] - 1];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read of a row's last entry
  }
}

__global__ void greatest(const int *offsets, const float *values, float *out) {
  const int from = offsets[blockIdx.x], to = offsets[blockIdx.x + 1];
  float most = values[from];
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: read of a row's first entry
  // STRICT: note: pedantic: the data may have no empty rows
  for (int k = from + 1; k < to; ++k)
    most = fmaxf(most, values[k]);
  out[blockIdx.x] = most;
}

__global__ void tested(const int *offsets, const float *values, float *out) {
  const int from = offsets[blockIdx.x], count = offsets[blockIdx.x + 1] - from;
  out[blockIdx.x] = count ? values[from] : 0;
}

__global__ void leaves(const int *offsets, const float *values, float *out) {
  const int from = offsets[blockIdx.x], to = offsets[blockIdx.x + 1];
  if (from == to)
    return;
  out[blockIdx.x] = values[to - 1];
}

// Neighbours in a table of indices are no bounds.
__global__ void pairs(const int *ends, const float *values, float *out) {
  const int a = ends[2 * blockIdx.x], b = ends[2 * blockIdx.x + 1];
  out[blockIdx.x] = values[a];
}

__global__ void counted(const int *offsets, const int *lengths, const float *values, float *out) {
  const int from = offsets[blockIdx.x], to = offsets[blockIdx.x + 1];
  if (lengths[blockIdx.x] > 0)
    out[blockIdx.x] = values[from];
}
