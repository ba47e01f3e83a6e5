// A target that the table lacks draws one line, and keeps its own __CUDA_ARCH__.
// DEFINE: %{tidy} = %cuda_tidy --checks=-*,cuda-intrinsic-arch-support %s
// DEFINE: %{match} = FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:

// RUN: %{tidy} --config={} -- %nvcc -gencode arch=compute_108f,code=sm_108f 2>&1 | %{match}
// RUN: %{tidy} --config={} --arch=108f-real -- %nvcc 2>&1 | %{match}
// RUN: %{tidy} --config='{CheckOptions: {CudaArchitectures: 10.8f}}' -- %nvcc 2>&1 | %{match}
// CHECK-DAG: warning: sm_108f is newer than the capability table; it is judged as sm_107f

// So does the plugin, which has only the command.
// RUN: rm -rf %t && %{tidy} --config={} --emit-compile-commands %t -- %nvcc -arch=sm_108
// RUN: %tidy -p %t --config={} --checks=-*,cuda-intrinsic-arch-support %s | FileCheck %s --check-prefix=PLUGIN
// PLUGIN: warning: sm_108 is newer than the capability table; it is judged as sm_107

// RUN: not %{tidy} --config={} -- %nvcc -arch=sm_98 2>&1 | FileCheck %s --check-prefix=SLIP
// SLIP: unknown GPU architecture 'sm_98'

__global__ void k() {
#if __CUDA_ARCH__ == 1080
  asm volatile("tcgen05.fence::before_thread_sync;");
  asm volatile("wgmma.fence.sync.aligned;");
  // CHECK-DAG: :[[@LINE-1]]:3: warning: PTX 'wgmma' exists only on sm_90a, so it will not compile (on sm_108f)
#endif
}
