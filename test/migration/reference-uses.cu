// The finding of a reference names each place that no longer compiles.
// RUN: rm -rf %t && mkdir -p %t/.git && cp %s %t/k.cu && cd %t
// RUN: %cuda_tidy --config={} --checks=-*,cuda-removed-api k.cu -- | FileCheck %s --implicit-check-not="{{note}}: this"
texture<float, 2> image;
// CHECK: :[[@LINE-1]]:1: warning: texture references were removed
__global__ void read(float *v) { *v = tex2D(image, 0, 0); }
// CHECK: :[[@LINE-1]]:39: {{note}}: this has the same cause
void bind(cudaArray_t from) {
  image.normalized = 1;
  // CHECK: :[[@LINE-1]]:3: {{note}}: this has the same cause
  cudaBindTextureToArray(image, from);
}
