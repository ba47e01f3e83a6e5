// Indices that are clamped to the count, and not to the last index.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-out-of-bounds' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#define PIXEL                                                                  \
  const int x = blockIdx.x * blockDim.x + threadIdx.x,                         \
            y = blockIdx.y * blockDim.y + threadIdx.y, b = blockIdx.z;         \
  if (x >= w || y >= h)                                                        \
    return;

__global__ void right(const float *in, float *out, int w, int h) {
  PIXEL
  out[y * w + x] = in[y * w + min(w, x + 1)];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this index is clamped to 'w', which is one past the last
}

__global__ void below(const float *in, float *out, int w, int h) {
  PIXEL
  out[y * w + x] = in[b * h * w + min(y + 1, h) * w + x];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this index is clamped to 'h'
}

__global__ void nested(const float *in, float *out, int w, int h) {
  PIXEL
  out[y * w + x] = in[(b * h + min(y + 1, h)) * w + x];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this index is clamped to 'h'
}

__global__ void warp(const float *in, const int *to, float *out, int w, int h) {
  PIXEL
  int u = to[y * w + x];
  if (u > w)
    u = w;
  out[y * w + x] = in[y * w + max(u, 0)];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this index is clamped to 'w'
}

__global__ void sound(const float *in, float *out, int w, int h, int last) {
  PIXEL
  float sum = in[y * w + min(x + 1, w - 1)] + in[y * w + min(x + 4, w) - 1] +
              in[y * (w + 1) + min(x + 2, w)] + in[y * w + min(x + 1, last)] +
              in[y * w + min(x, w)] + in[y * w * 2 + min(x + 2, w)] +
              in[y * w + max(0, min(x - 1, w))] + in[y * w + min(x / 2, w)];
  const int next = min(x + 2, w);
  if (next < w)
    sum += in[y * w + next];
  if (x < w - 1)
    sum += in[y * w + min(x + 1, w)];
  for (int i = x; i < min(x + 4, w); ++i)
    sum += in[y * w + i];
  out[y * w + x] = sum;
}
__global__ void ofOneImage(const float *in, float *out, int w, int h) {
  PIXEL
  out[y * w + x] = in[min(y + 1, h) * w + x];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this index is clamped to 'h'
}

__global__ void neighbours(const int *starts, int *out, int w, int h) {
  PIXEL
  out[y * w + x] = starts[y * w + min(x + 2, w)] - starts[y * w + x];
}
