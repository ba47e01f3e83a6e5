// The toolkit's small types are followed like numbers.
// RUN: %tidy -checks='-*,cuda-*-race,cuda-out-of-bounds,cuda-misaligned-access' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <cuda_fp16.h>

__global__ void byOperator(__half *sum, const __half *v) { sum[0] += v[threadIdx.x]; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'sum'
__global__ void byFunction(__half2 *sum, const __half2 *v) { sum[0] = __hadd2(sum[0], v[threadIdx.x]); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'sum'
__global__ void byFloat(__half *sum, const float *v) { sum[0] = __float2half(__half2float(sum[0]) + v[threadIdx.x]); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: several threads update one element of 'sum'
__global__ void each(__half *sum, const __half *v) { sum[threadIdx.x] += v[threadIdx.x]; }
__global__ void same(__half *flag, __half *other, __half value) {
  flag[0] = __float2half(1.f);
  flag[1] = 1.f;
  other[0] = value;
  other[1] = __low2half(__halves2half2(value, __float2half(threadIdx.x)));
}

__global__ void tree(__half *v) {
  __shared__ __half part[256];
  part[threadIdx.x] = v[threadIdx.x];
  if (threadIdx.x < 128)
    part[threadIdx.x] += part[threadIdx.x + 128];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: read of shared 'part' races
}

__global__ void pixel(float *v, int w, int h) {
  const int2 p = make_int2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
  if (p.x > w || p.y >= h)
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test lets the index equal the length of a row
    return;
  v[p.y * w + p.x] = 0;
}

__global__ void cached(const float *v, float4 *out) {
  out[threadIdx.x] = __ldg(reinterpret_cast<const float4 *>(v + 4 * threadIdx.x));
  out[threadIdx.x] = __ldg(reinterpret_cast<const float4 *>(v + threadIdx.x));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}[cuda-misaligned-access]
}

void run(__half *a, __half *b, __half2 *c, __half2 *d, float *f) {
  byOperator<<<1, 256>>>(a, b);
  byFunction<<<1, 256>>>(c, d);
  byFloat<<<1, 256>>>(a, f);
  each<<<1, 256>>>(a, b);
  same<<<4, 256>>>(a, b, __half());
  tree<<<1, 256>>>(a);
}
