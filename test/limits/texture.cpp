// RUN: %tidy -config='{Checks: "-*,cuda-texture-limits", CheckOptions: {CudaArchitectures: "20,35,90"}}' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cpp:[0-9:]+ (warning|error)}}'
// RUN: %cuda_tidy --config={} --checks=-*,cuda-texture-limits --arch=sm_20,sm_35,sm_90 %s -- %nvcc -x cu \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cpp:[0-9:]+ (warning|error)}}'
// RUN: %cuda_tidy --config={} --checks=-*,cuda-texture-limits --arch=sm_20,sm_35,sm_90 %s -- %nvcc \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cpp:[0-9:]+ (warning|error)}}'

#include <cuda.h>
#include <cuda_runtime.h>

void runtime(cudaArray_t *a, const cudaChannelFormatDesc *f, size_t n) {
  cudaMalloc3DArray(a, f, make_cudaExtent(2048, 2048, 2048));
  cudaMalloc3DArray(a, f, make_cudaExtent(512, 512, 3000));
  // CHECK: :[[@LINE-1]]:3: warning: the 3D array is 512x512x3000, over the limit of 2048x2048x2048 (on sm_20)
  // CHECK: note: the first target that fits it is sm_30
  cudaExtent tall = {4, 4, 32768};
  cudaMalloc3DArray(a, f, tall);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} (on sm_20)
  // CHECK: :[[@LINE-2]]:3: warning: {{.*}} 4096x4096x4096 or 2048x2048x16384 (on sm_35)
  cudaMallocArray(a, f, 65537);
  // CHECK: :[[@LINE-1]]:3: warning: the 1D array is 65537, over the limit of 65536 (on sm_20, sm_35)
  cudaMallocArray(a, f, n, 65536);
  // CHECK: :[[@LINE-1]]:3: warning: the 2D array is ?x65536, over the limit of 65536x65535 (on sm_20)
  cudaMalloc3DArray(a, f, make_cudaExtent(4096, 4096, 2048), cudaArrayLayered);
  cudaMalloc3DArray(a, f, make_cudaExtent(20000, 20000, 6), cudaArrayCubemap);
  // CHECK: :[[@LINE-1]]:3: warning: the cubemap array is {{.*}} (on sm_20, sm_35)
  // It may be a 2D array, and it may have flags that allow more.
  cudaMalloc3DArray(a, f, make_cudaExtent(8192, 8192, n));
  cudaMalloc3DArray(a, f, make_cudaExtent(8192, 8192, 4), n);
  if (sizeof n == 1)
    cudaMallocArray(a, f, 1 << 30);
}

void driver(CUarray *a) {
  CUDA_ARRAY3D_DESCRIPTOR shape = {};
  shape.Width = shape.Height = 64;
  shape.Depth = 2049;
  shape.Flags = CUDA_ARRAY3D_LAYERED;
  cuArray3DCreate(a, &shape);
  // CHECK: :[[@LINE-1]]:3: warning: the 2D layered array is 64x64x2049, over the limit of 16384x16384x2048 (on sm_20, sm_35)
  // CHECK: note: no GPU fits it
  // CHECK: :[[@LINE-3]]:3: warning: {{.*}} 32768x32768x2048 (on sm_90)
  shape.Depth = 2048;
  cuArray3DCreate(a, &shape);
}
