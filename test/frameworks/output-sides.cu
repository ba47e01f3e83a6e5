// The grid of a convolution is rounded up from a quotient of its counts.
//
// REQUIRES: torch
// RUN: %cuda_tidy --config={} --checks='-*,cuda-out-of-bounds' --arch=sm_86 %s -- %torch_flags \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <ATen/core/Tensor.h>

using Image = at::PackedTensorAccessor32<float, 2>;

template <bool IsGuarded>
__global__ void pool(Image in, Image out, int size, int step) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (IsGuarded && x >= out.size(1))
    return;
  float sum = 0;
  for (int k = 0; k < size; ++k)
    if (x * step + k < in.size(1))
      sum += in[y][x * step + k];
  out[y][x] = sum;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the grid is rounded up, and nothing keeps its extra threads from this write
  // CHECK: note: {{.*}}pool<false>
}

template <bool IsGuarded>
void run(at::Tensor in, at::Tensor out, int size, int step) {
  const auto width = (in.size(1) - size) / step + 1;
  pool<IsGuarded><<<dim3((width + 3) >> 2, in.size(0)), 4>>>(
      in.packed_accessor32<float, 2>(), out.packed_accessor32<float, 2>(), size, step);
}
template void run<true>(at::Tensor, at::Tensor, int, int);
template void run<false>(at::Tensor, at::Tensor, int, int);

__global__ void fill(Image out, int step) {
  out[blockIdx.y][blockIdx.x * blockDim.x + threadIdx.x] = step;
}
void padded(at::Tensor in, int size, int step) {
  const int width = (in.size(1) - size) / step + 1, blocks = (width + 31) / 32;
  at::Tensor out = in.new_empty({1, blocks * 32});
  fill<<<blocks, 32>>>(out.packed_accessor32<float, 2>(), step);
}
void ofKnownSizes(at::Tensor out, int size, int heads) {
  const int width = size / heads;
  TORCH_CHECK(width == 64 || width == 128);
  fill<<<(width + 31) / 32, 32>>>(out.packed_accessor32<float, 2>(), heads);
}
