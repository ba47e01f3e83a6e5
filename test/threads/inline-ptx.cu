// Copies, loads and stores in inline PTX are accesses like any other.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-shared-memory-race,cuda-misaligned-access,cuda-out-of-bounds' --arch=sm_86 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <cuda_pipeline.h>

#define WAIT() asm volatile("cp.async.commit_group; cp.async.wait_group 0;")
#define COPY(to, from) asm volatile("cp.async.cg.shared.global [%0], [%1], %2;" ::"r"(to), "l"(from), "n"(16))
#define COPY_IF(flag, to, from) \
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p cp.async.cg.shared.global [%1], [%2], 16; }" ::"r"(int(flag)), "r"(to), "l"(from))
__device__ unsigned number(const void *p) { return __cvta_generic_to_shared(p); }
__device__ unsigned numberByHand(const void *p) {
  unsigned result;
  asm("{ .reg .u64 a; cvta.to.shared.u64 a, %1; cvt.u32.u64 %0, a; }" : "=r"(result) : "l"(p));
  return result;
}

template <int Stages> __global__ void pipeline(float4 *v, int n) {
  __shared__ float4 s[Stages][128];
  for (int k = 0; k < n; ++k) {
    COPY(number(&s[k % Stages][threadIdx.x]), v + k * 128 + threadIdx.x);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: write to shared 's' races
    WAIT();
    __syncthreads();
    v[threadIdx.x].x += s[k % Stages][127 - threadIdx.x].x;
  }
}
__global__ void twoStages(float4 *v, int n) {
  __shared__ float4 s[2][128];
  for (int k = 0; k < n; ++k) {
    COPY(number(&s[k % 2][threadIdx.x]), v + k * 128 + threadIdx.x);
    WAIT();
    __syncthreads();
    v[threadIdx.x].x += s[k % 2][127 - threadIdx.x].x;
  }
}
__global__ void matrix(float4 *v) {
  __shared__ float4 s[128];
  const unsigned start = numberByHand(s);
  COPY(start + threadIdx.x * 16, v + threadIdx.x);
  WAIT();
  unsigned row;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(row) : "r"(16 * (127 - threadIdx.x) + start));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: read of shared 's' races
  v[threadIdx.x].x = row;
}
// Only eight lanes give an address, and a warp may read what it has copied.
__global__ void ownRows(float4 *v) {
  __shared__ float4 s[8];
  COPY_IF(threadIdx.x < 8, number(s + threadIdx.x), v + threadIdx.x);
  WAIT();
  unsigned row;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(row) : "r"(number(s + threadIdx.x)));
  v[threadIdx.x].x = row;
}
__global__ void primitives(float4 *v) {
  __shared__ float4 s[128];
  __pipeline_memcpy_async(s + threadIdx.x, v + threadIdx.x, sizeof(float4));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  v[threadIdx.x].x = s[127 - threadIdx.x].x;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: read of shared 's' races
}
__global__ void padded(float4 *v) {
  __shared__ __align__(16) float s[1024];
  COPY(number(s) + threadIdx.x * 24, v + threadIdx.x);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this access needs an address that is a multiple of 16
}
__global__ void tooFar(float4 *v) {
  __shared__ float s[256];
  asm volatile("ld.shared.v2.f32 {%0, %1}, [%2+8];" : "=f"(v[threadIdx.x].x), "=f"(v[threadIdx.x].y) : "r"(number(s) + threadIdx.x * 8));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: read past the end of 's'
}
__global__ void notFollowed(float *v) {
  __shared__ float s[128];
  s[threadIdx.x] = v[threadIdx.x];
  asm volatile("bar.sync 0; ld.shared.f32 %0, [%1];" : "=f"(v[threadIdx.x]) : "r"(number(s + 127 - threadIdx.x)));
  asm volatile("{ .reg .pred p; setp.gt.u32 p, %0, 0; @p bra done; st.shared.u32 [%1], %0; done: }" ::"r"(threadIdx.x), "r"(number(s + 127 + threadIdx.x)));
}

void run(float4 *v, float *f, int n) {
  pipeline<1><<<1, 128>>>(v, n);
  twoStages<<<1, 128>>>(v, n);
  matrix<<<1, 128>>>(v);
  ownRows<<<1, 32>>>(v);
  primitives<<<1, 128>>>(v);
  padded<<<1, 128>>>(v);
  tooFar<<<1, 128>>>(v);
  notFollowed<<<1, 128>>>(f);
}

__global__ void joinedBits(float4 *v, bool isOn) {
  __shared__ float4 s[128];
  v[threadIdx.x].x = s[64 + threadIdx.x % 64].x;
  COPY_IF(isOn & (threadIdx.x < 64), number(s + threadIdx.x), v + threadIdx.x);
}
void runJoined(float4 *v, bool isOn) { joinedBits<<<1, 128>>>(v, isOn); }
