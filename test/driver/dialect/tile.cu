// Tile kernels are device code.
// REQUIRES: cuda13.5
// DEFINE: %{command} = %nvcc135 -arch=sm_90 --enable-tile -std=c++20
// RUN: %{command} -cuda %s -o %t.ii
// RUN: %cuda_tidy --config={} --checks='-*,cuda-*,-cuda-unchecked-launch' --every-pass %s -- %{command} \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

#include <cuda_fp16.h>
#include <cuda_tile.h>

#ifndef __CUDACC_TILE__
#error "the flag's macro is missing"
#endif

namespace ct = cuda::tiles;
using namespace ct::literals;

template <class T> __tile__ auto twice(T t) { return t + t; }

__tile_global__ void square(const float *a, const __half *b, float *c, int n) {
  auto in = ct::partition_view{ct::tensor_span{a, ct::extents{n, n}}, ct::shape{16_ic, 16_ic}};
  auto out = ct::partition_view{ct::tensor_span{c, ct::extents{n, n}}, ct::shape{16_ic, 16_ic}};
  auto [x, y, z] = ct::bid();
  auto sum = ct::full<ct::tile<float, ct::shape<16, 16>>>(0.f);
  for (auto k : ct::irange(0, n)) {
    [[cutile::hint(0, latency = 3)]]
    sum = ct::mma(in.load_masked(x, k), in.load(k, y), sum);
  }
  out.store(twice(sum), x, y);
  auto i = ct::iota<ct::tile<int, ct::shape<8>>>();
  ct::store(c + i, ct::exp(ct::element_cast<float>(ct::load_masked(b + i, i < n))));
  c[0] = a[0] * 0.1;
  // CHECK: :[[@LINE-1]]:17: warning: double literal '0.1'
}

void run(float *p) {
  square<<<8>>>(p, nullptr, p, 1);
  square<<<dim3(1, 70000), 1>>>(p, nullptr, p, 1);
  // CHECK: :[[@LINE-1]]:3: warning: the grid's y is 70000
}
