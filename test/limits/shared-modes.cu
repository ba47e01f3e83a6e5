// REQUIRES: cuda13.5
// RUN: %cuda_tidy --config={} --checks=-*,cuda-shared-memory-limits --arch=sm_107 %s -- %nvcc135 \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

constexpr int KiB = 1024;
template <int Tag> __global__ void k() {}

void byFunction(cudaSharedMemoryMode unknown) {
  cudaFuncSetAttribute(k<0>, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * KiB);
  cudaFuncSetAttribute(k<0>, cudaFuncAttributeSharedMemoryMode, cudaSharedMemoryModeAllowNonPortable);
  k<0><<<1, 1, 227 * KiB>>>();
  k<0><<<1, 1, 228 * KiB>>>();
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} over the limit of 232448 (on sm_107)

  cudaFuncSetAttribute(k<1>, cudaFuncAttributeSharedMemoryMode, cudaSharedMemoryModePreferOversizedSharedMemory);
  k<1><<<1, 1, 327 * KiB>>>();
  k<1><<<1, 1, 328 * KiB>>>();
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} over the limit of 334848 (on sm_107)

  cudaFuncSetAttribute(k<2>, cudaFuncAttributeSharedMemoryMode, unknown);
  k<2><<<1, 1, 327 * KiB>>>();

  cudaFuncSetAttribute(k<3>, cudaFuncAttributeSharedMemoryMode, cudaSharedMemoryModeDefault);
  k<3><<<1, 1, 64 * KiB>>>();
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} with no opt-in, over the limit of 49152

  cudaFuncSetAttribute(k<4>, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * KiB);
  k<4><<<1, 1, 64 * KiB>>>();
  cudaFuncSetAttribute(k<4>, cudaFuncAttributeSharedMemoryMode, cudaSharedMemoryModeRequirePortable);
  k<4><<<1, 1, 64 * KiB>>>();
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} in the portable mode, over the limit of 49152
}

#define CONFIGURE(attributes, count, bytes)                                    \
  cudaLaunchConfig_t config = {};                                              \
  config.dynamicSmemBytes = bytes;                                             \
  config.attrs = attributes;                                                   \
  config.numAttrs = count

void byLaunch() {
  cudaLaunchAttribute wide[2], other = {};
  wide[0].id = other.id = cudaLaunchAttributeCooperative;
  wide[0].val.cooperative = other.val.cooperative = 1;
  wide[1].id = cudaLaunchAttributeSharedMemoryMode;
  wide[1].val.sharedMemoryMode = cudaSharedMemoryModeAllowNonPortable;
  CONFIGURE(wide, sizeof wide / sizeof *wide, 227 * KiB);
  cudaLaunchKernelEx(&config, k<5>);
  config.dynamicSmemBytes = 228 * KiB;
  cudaLaunchKernelEx(&config, k<5>);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} over the limit of 232448
  config.attrs = &other;
  config.numAttrs = 1;
  config.dynamicSmemBytes = 64 * KiB;
  cudaLaunchKernelEx(&config, k<5>);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} with no opt-in
}

void byInitialiser() {
  cudaLaunchAttribute mode = {.id = cudaLaunchAttributeSharedMemoryMode,
                              .val = {.sharedMemoryMode = cudaSharedMemoryModeAllowNonPortable}};
  CONFIGURE(&mode, 1, 64 * KiB);
  cudaLaunchKernelEx(&config, k<5>);
}

void withoutAttributes() {
  CONFIGURE(nullptr, 0, 64 * KiB);
  cudaLaunchKernelEx(&config, k<5>);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} with no opt-in
}

// Other code may set the mode.
void fill(cudaLaunchAttribute *);
cudaLaunchAttribute make();

void given(cudaLaunchAttribute *attributes) {
  CONFIGURE(attributes, 1, 64 * KiB);
  cudaLaunchKernelEx(&config, k<5>);
}
void filled() {
  cudaLaunchAttribute list[1];
  fill(list);
  CONFIGURE(list, 1, 64 * KiB);
  cudaLaunchKernelEx(&config, k<5>);
}
void made() {
  cudaLaunchAttribute list[] = {make()};
  CONFIGURE(list, 1, 64 * KiB);
  cudaLaunchKernelEx(&config, k<5>);
}
void assigned() {
  cudaLaunchAttribute list[1];
  list[0] = make();
  CONFIGURE(list, 1, 64 * KiB);
  cudaLaunchKernelEx(&config, k<5>);
}
void throughConfiguration() {
  cudaLaunchAttribute list[1];
  CONFIGURE(list, 1, 64 * KiB);
  config.attrs[0].id = cudaLaunchAttributeSharedMemoryMode;
  config.attrs[0].val.sharedMemoryMode = cudaSharedMemoryModeAllowNonPortable;
  cudaLaunchKernelEx(&config, k<5>);
}
