// The usual libraries parse with the newest toolkit.
// REQUIRES: cuda13.5
// RUN: %cuda_tidy --config={} --no-cache --checks='-*,cuda-double-literal' %s -- %nvcc135 -arch=sm_90 | FileCheck %s

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/cub.cuh>
#include <cuda.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/tuple>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <mma.h>
#include <thrust/device_vector.h>
#include <thrust/sort.h>
#include <cuda/ptx>
#include <cuda_fp4.h>
#include <cuda/std/string_view>
namespace cg = cooperative_groups;
using namespace nvcuda;

__global__ void sums(float *v, const half *h, __nv_fp8_e4m3 *q) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage scratch;

  __shared__ float tile[128];
  auto block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline();
  cuda::memcpy_async(tile + threadIdx.x, v, sizeof(float), pipe);
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::load_matrix_sync(a, h, 16);
  float sum = cg::reduce(cg::tiled_partition<32>(block), float(*q) + float(__hadd(*h, *h)), cg::plus<float>());
  cuda::atomic_ref<float, cuda::thread_scope_device>(*v).fetch_add(Reduce(scratch).Sum(sum));
  v[1] *= 0.1;
  // CHECK: :[[@LINE-1]]:11: warning: double literal
}

float total(thrust::device_vector<float> &v) {
  thrust::sort(v.begin(), v.end());
  return thrust::reduce(v.begin(), v.end());
}
