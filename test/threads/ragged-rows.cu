// Vector accesses to rows whose length may be anything.
// RUN: %tidy -checks='-*,cuda-misaligned-access' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__global__ void ragged(const float *in, float *sums, int columns) {
  const float *row = in + size_t(blockIdx.x) * columns;
  const int groups = columns / 4;
  float sum = 0;
  for (int i = threadIdx.x; i < groups; i += blockDim.x) {
    const float4 four = reinterpret_cast<const float4 *>(row)[i];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this access needs an address that is a multiple of 16, but a row of 'columns' elements
    sum += four.x + four.y + four.z + four.w;
  }
  for (int i = groups * 4 + threadIdx.x; i < columns; i += blockDim.x)
    sum += row[i];
  atomicAdd(sums + blockIdx.x, sum);
}
void run_ragged(const float *in, float *sums, int rows, int columns) {
  ragged<<<rows, 128>>>(in, sums, columns);
}

__global__ void tested(const float *in, float *sums, int columns) {
  const float *row = in + size_t(blockIdx.x) * columns;
  const int groups = columns % 4 ? 0 : columns / 4;
  float sum = 0;
  for (int i = threadIdx.x; i < groups; i += blockDim.x) {
    const float4 four = reinterpret_cast<const float4 *>(row)[i];
    sum += four.x + four.y + four.z + four.w;
  }
  for (int i = groups * 4 + threadIdx.x; i < columns; i += blockDim.x)
    sum += row[i];
  atomicAdd(sums + blockIdx.x, sum);
}
void run_tested(const float *in, float *sums, int rows, int columns) {
  tested<<<rows, 128>>>(in, sums, columns);
}

__global__ void chosen(const float *in, float *sums, int columns) {
  const float *row = in + size_t(blockIdx.x) * columns;
  const int groups = columns / 4;
  float sum = 0;
  for (int i = threadIdx.x; i < groups; i += blockDim.x) {
    const float4 four = reinterpret_cast<const float4 *>(row)[i];
    sum += four.x + four.y + four.z + four.w;
  }
  for (int i = groups * 4 + threadIdx.x; i < columns; i += blockDim.x)
    sum += row[i];
  atomicAdd(sums + blockIdx.x, sum);
}
void run_chosen(const float *in, float *sums, int rows, int columns) {
  if (columns % 4 == 0)
    chosen<<<rows, 128>>>(in, sums, columns);
}

__global__ void padded(const float *in, float *sums, int columns) {
  const float *row = in + size_t(blockIdx.x) * columns;
  const int groups = columns / 4;
  float sum = 0;
  for (int i = threadIdx.x; i < groups; i += blockDim.x) {
    const float4 four = reinterpret_cast<const float4 *>(row)[i];
    sum += four.x + four.y + four.z + four.w;
  }
  for (int i = groups * 4 + threadIdx.x; i < columns; i += blockDim.x)
    sum += row[i];
  atomicAdd(sums + blockIdx.x, sum);
}
void run_padded(const float *in, float *sums, int rows, int columns) {
  padded<<<rows, 128>>>(in, sums, columns * 4);
}

__global__ void either(float *v, int columns) {
  float *row = v + (blockIdx.x * blockDim.y + threadIdx.y) * columns;
  int i = threadIdx.x * 4;
  if (i + 3 < columns)
    *reinterpret_cast<float4 *>(row + i) = float4{};
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this access needs an address that is a multiple of 16, but a row
  else
    for (; i < columns; ++i)
      row[i] = 0;
}
void clear(float *v, int rows, int columns) { either<<<rows, 128>>>(v, columns); }

void pitched(const float *in, float *sums, int rows, size_t pitch) { padded<<<rows, 128>>>(in, sums, pitch / sizeof(float)); }
void oneRow(const float *in, float *sums, int columns) { padded<<<1, 128>>>(in, sums, columns); }
void usual(const float *in, float *sums, int rows, int columns) {
  if (columns == 768 || columns == 1024)
    padded<<<rows, 128>>>(in, sums, columns);
}
