// Kernels that may start before the one in front has finished.
// RUN: %cuda_tidy --checks='-*,cuda-dependent-launch' --arch=sm_86,sm_90 %s -- \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__global__ void eager(const float *in, float *out) {
  out[threadIdx.x] = in[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the kernel may start early, and reads 'in' with no 'cudaGridDependencySynchronize' (on sm_90)
  // CHECK: note: it is launched here
  // CHECK: note: this lets it overlap the kernel in front
}

__global__ void patient(const float *in, float *out) {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
  out[threadIdx.x] = in[threadIdx.x];
}

__global__ void in_order(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x]; }

struct Overlap {
  cudaLaunchAttribute attribute;
  cudaLaunchConfig_t config = {};
  Overlap() {
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = 1;
    config.attrs = &attribute;
    config.numAttrs = 1;
  }
};

template <class Kernel> cudaError_t start(Kernel kernel, float *v) {
  Overlap early;
  return cudaLaunchKernelEx(&early.config, kernel, v, v + 32);
}

void run(float *v) {
  start(eager, v);
  start(patient, v);
  cudaLaunchAttribute attribute;
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = 0;
  cudaLaunchConfig_t config = {};
  config.attrs = &attribute;
  config.numAttrs = 1;
  cudaLaunchKernelEx(&config, in_order, v, v + 32);
}

void by_flag(float *v, bool overlaps) {
  cudaLaunchAttribute attribute;
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = overlaps;
  cudaLaunchConfig_t config = {1, 1, 0, nullptr, &attribute, 1};
  if (overlaps)
    cudaLaunchKernelEx(&config, patient, v, v + 32);
  else
    cudaLaunchKernelEx(&config, in_order, v, v + 32);
}

struct Options {
  bool overlaps, verbose;
};
#define CONFIGURE(allowed)                                                                                             \
  cudaLaunchAttribute attribute;                                                                                       \
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;                                                   \
  attribute.val.programmaticStreamSerializationAllowed = allowed;                                                      \
  cudaLaunchConfig_t config = {1, 1, 0, nullptr, &attribute, 1}

void by_field(float *v, const Options &options) {
  CONFIGURE(int(options.overlaps));
  if (options.overlaps)
    cudaLaunchKernelEx(&config, patient, v, v + 32);
  else
    cudaLaunchKernelEx(&config, in_order, v, v + 32);
}

void by_count(float *v, const Options *options) {
  CONFIGURE(1);
  config.numAttrs = options->overlaps ? 1 : 0;
  if (!options->overlaps)
    cudaLaunchKernelEx(&config, in_order, v, v + 32);
}

void by_branch(float *v, const Options &options) {
  cudaLaunchAttribute attribute = {cudaLaunchAttributeProgrammaticStreamSerialization};
  cudaLaunchConfig_t config = {1, 1, 0, nullptr, &attribute, 1};
  if (options.overlaps) {
    attribute.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchKernelEx(&config, patient, v, v + 32);
    return;
  }
  cudaLaunchKernelEx(&config, in_order, v, v + 32);
}

__global__ void other_flag(const float *in, float *out) { *out = *in; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the kernel may start early
__global__ void same_branch(const float *in, float *out) { *out = *in; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the kernel may start early
void not_excluded(float *v, const Options &options) {
  CONFIGURE(options.overlaps);
  if (!options.verbose)
    cudaLaunchKernelEx(&config, other_flag, v, v + 32);
  if (options.overlaps)
    cudaLaunchKernelEx(&config, same_branch, v, v + 32);
}

// Only one of two configurations has the attribute.
__global__ void startsLate(float *v) { v[0] = v[1]; }
__global__ void startsEarly(float *v) { v[0] = v[1]; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the kernel may start early
void twoConfigurations(float *v) {
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t plain{};
  plain.gridDim = plain.blockDim = 1;
  cudaLaunchConfig_t early = plain;
  early.attrs = &overlap;
  early.numAttrs = 1;
  cudaLaunchKernelEx(&plain, startsLate, v);
  cudaLaunchKernelEx(&early, startsEarly, v);
}
