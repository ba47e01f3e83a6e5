// A vector's elements end with its block, unless it hands them on.
// RUN: %cuda_tidy --config={} --checks='-*,cuda-use-after-free' --arch=sm_86 %s -- %nvcc \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include <thrust/device_vector.h>

__global__ void weigh(float *v, const float *w) { v[threadIdx.x] *= w[threadIdx.x]; }

void ended(float *v, bool hasWeights) {
  const float *w = nullptr;
  if (hasWeights) {
    thrust::device_vector<float> weights(64, 1.f);
    w = thrust::raw_pointer_cast(weights.data());
    weigh<<<1, 64>>>(v, w);
  }
  weigh<<<1, 64>>>(v, w);
  // CHECK: :[[@LINE-1]]:3: warning: the launch of 'weigh' uses the elements of 'weights' after the end of its block
}

void handedOn(float *v) {
  thrust::device_vector<float> kept;
  const float *w;
  {
    thrust::device_vector<float> weights(64, 1.f);
    w = weights.data().get();
    kept.swap(weights);
  }
  weigh<<<1, 64>>>(v, w);
}

float readByHost() {
  const float *w;
  {
    thrust::device_vector<float> weights(64);
    w = weights.data().get();
  }
  return w[0];
  // CHECK: :[[@LINE-1]]:10: warning: the host uses the elements of 'weights' after the end of its block
}
