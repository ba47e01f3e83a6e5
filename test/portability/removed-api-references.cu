// CUDA 12 left no trace of these, so only tokens show them.
// RUN: not %tidy --config={} -checks=-*,cuda-removed-api %s -- %cuda_flags --cuda-host-only \
// RUN:   | FileCheck %s --check-prefix=CHECK-MESSAGES --implicit-check-not='{{[0-9]: warning}}'
texture<float, 2, cudaReadModeElementType> image;
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: texture references were removed in CUDA 12; use a texture object
static surface<void, 2> canvas;
// CHECK-MESSAGES: :[[@LINE-1]]:8: warning: surface references were removed in CUDA 12
__global__ void copy(float *out) { *out = tex2D(image, 0.f, 0.f); }
void bind(cudaArray_t array) {
  cudaBindTextureToArray(image, array);
// CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'cudaBindTextureToArray' was removed in CUDA 12
  const struct textureReference *found;
// CHECK-MESSAGES: :[[@LINE-1]]:16: warning: 'textureReference' was removed in CUDA 12
}
#if CUDART_VERSION < 12000
texture<int> fenced;
#endif
