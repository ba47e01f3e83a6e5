// RUN: %check_tidy %s cuda-intrinsic-arch-support %t --arch sm_75,sm_90a,sm_100a --no-compile
#define WAIT() asm volatile("cp.async.wait_all;")

__global__ void instructions(int *p) {
  WAIT();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: PTX 'cp.async' needs compute capability 8.0, so it will not compile (on sm_75)
  asm volatile("wgmma.fence.sync.aligned;");
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: PTX 'wgmma' exists only on sm_90a, so it will not compile (on sm_75, sm_100a)
  asm volatile("{ .reg .pred p;\n"
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: PTX 'mbarrier.try_wait' needs compute capability 9.0
               "again%=: @!p mbarrier.try_wait.parity.shared.b64 p, [%0], 0; }" ::"r"(*p));
  asm("mov.u32 %0, %%clusterid.x;" : "=r"(p[0]));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: PTX '%clusterid' needs
  asm("shfl.idx.b32 %0, %0, 0, 31;" : "+r"(p[1]));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: PTX 'shfl' without '.sync' was removed in compute capability 7.0
  asm("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(p[2]));
  asm volatile("/* ; wgmma */ // ; redux\n { .reg .b32 elect; mov.b32 elect, 0; }");
  asm volatile("bra mapa; mapa:");
  asm volatile(".loc 1 2 3\n ld.global" ".b64\n\t.v4 {a, b, c, d}, [%0];" ::"l"(p));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: PTX 'ld.v4.b64' needs compute capability 10.0, so it will not compile (on sm_75, sm_90a)
  asm("max.f32 %0, %0, %0, %0;" : "+r"(p[3]));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: PTX 'max.f32' with 4 scalar operands needs compute capability 10.0
  asm("cvt.rs.bf16x2.f32 %0, %0, %0, %0;" : "+r"(p[4]));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: PTX 'cvt.rs' exists only on sm_100a, sm_103a, sm_107a, so it will not compile (on sm_75, sm_90a)
}

template <int N> __device__ void never() { WAIT(); }
inline __device__ void unusedInline() { WAIT(); }
static __device__ void unusedStatic() { WAIT(); }
__device__ void onlyGuarded() { WAIT(); }
__device__ void onlyDead() { WAIT(); }
__device__ void switchedOff(bool fast) {
  if (fast)
    WAIT();
}
__device__ void switchedOn(bool fast) {
  if (fast)
    WAIT();
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: PTX 'cp.async'
}
__device__ bool isAmpere() {
#if __CUDA_ARCH__ >= 800
  return true;
#else
  return false;
#endif
}
__device__ void afterReturn() {
#if __CUDA_ARCH__ < 800
  return;
#endif
  WAIT();
}
__device__ void afterUnknown(int size, int *p) {
  if (size == 16)
    *p = 0;
  WAIT();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: PTX 'cp.async'
}
struct Stage {
  __device__ void wait() { WAIT(); }
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: PTX 'cp.async'
};

template <int N> __global__ void branches(int n) {
#if __CUDA_ARCH__ >= 800
  onlyGuarded();
#endif
  if (N > 0 && n > 0)
    onlyDead();
  for (int i = 0; i < N; ++i)
    WAIT();
  switch (N) {
  case 1:
    WAIT();
  }
  bool fast = false;
  if (fast)
    WAIT();
  auto unusedLambda = [] { WAIT(); };
  afterReturn();
}
template __global__ void branches<0>(int);

__global__ void asksFunction() {
  if (isAmpere())
    WAIT();
}

__global__ void live(int n, int *p) {
  afterUnknown(4, p);
  switchedOff(false);
  switchedOn(true);
  for (int i = 0; i < n; ++i)
    if (threadIdx.x == 0 && i > 2)
      Stage().wait();
  [] { WAIT(); }();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: PTX 'cp.async'
  return;
  WAIT();
}
