// With no target named, a branch on the device's capability may be for any GPU.
// REQUIRES: cuda13
// DEFINE: %{check} = %cuda_tidy --config={} --checks=-*,cuda-shared-memory-limits %s
// RUN: %{check} -- | FileCheck %s --implicit-check-not=warning:
// RUN: %{check} --arch=sm_52,sm_75 -- | grep -c warning: | grep -x 2
__global__ void k() {}
void allow() {
  int major = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
  if (major >= 8)
    cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 70000);
  cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 80000);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}80000
}
