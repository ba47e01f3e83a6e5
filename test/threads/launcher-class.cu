// A class may keep the configuration that lets its kernels start early.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-dependent-launch' --arch=sm_90 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
template <bool IsSwitchable> struct Launcher {
  cudaLaunchAttribute overlap{};
  cudaLaunchConfig_t config{};
  Launcher() {
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    config.attrs = &overlap, config.numAttrs = 1;
  }
  void inOrder() { config.numAttrs = 0; }
  template <class Kernel> void run(Kernel kernel, float *v) { cudaLaunchKernelEx(&config, kernel, v); }
};
__global__ void early(float *v) { v[1] = v[0]; }
// CHECK: :[[@LINE-1]]:{{.*}} warning: the kernel may start early
__global__ void late(float *v) { v[1] = v[0]; }
void run(float *v) {
  Launcher<false>().run(early, v);
  Launcher<true> other;
  other.inOrder();
  other.run(late, v);
}
