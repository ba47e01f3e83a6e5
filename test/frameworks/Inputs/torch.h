#pragma once
#include <ATen/core/Tensor.h>
#include <ATen/Dispatch.h>
#include <ATen/DeviceGuard.h>
#include <ATen/TensorUtils.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/TensorOperators.h>
#include <ATen/cuda/detail/IndexUtils.cuh>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/zeros.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>

using at::Tensor;
using c10::cuda::getCurrentCUDAStream;

static __global__ void add(const float *a, const float *b, float *sum, int64_t n) {
  for (int64_t i = threadIdx.x; i < n; i += blockDim.x) sum[i] = a[i] + b[i];
}
static __global__ void negate(float *v) { v[threadIdx.x] = -v[threadIdx.x]; }
