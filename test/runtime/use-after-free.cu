// Memory, streams and events after their release.
// RUN: %tidy -checks='-*,cuda-use-after-free' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__global__ void touch(float *v) { *v = 0; }
__global__ void ignore(float *) {}

void memory(float *host) {
  float *a, *b, *c, *d;
  cudaMalloc(&a, 4);
  cudaMalloc(&b, 4);
  cudaMallocHost(&c, 4);
  cudaMalloc(&d, 4);
  cudaFree(a);
  cudaMemcpy(host, a, 4, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' uses memory that has been freed
  // CHECK: note: it is freed here
  cudaFree(b);
  ignore<<<1, 1>>>(b);
  touch<<<1, 1>>>(b);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the launch of 'touch' uses memory that has been freed
  cudaFreeHost(c);
  *host = *c;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the host uses memory that has been freed
  cudaFree(d);
  cudaFree(d);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaFree' frees this memory a second time
}

void sound(float *v, bool done) {
  float *p;
  cudaMalloc(&p, 4);
  cudaFree(p);
  cudaMalloc(&p, 8);
  touch<<<1, 1>>>(p);
  cudaFree(p);
  p = nullptr;
  cudaFree(p);
  if (done)
    cudaFree(v);
  if (!done)
    touch<<<1, 1>>>(v);
}

int on_failure(float *v, cudaStream_t stream, bool ok) {
  do {
    if (ok)
      break;
    cudaFree(v);
    cudaStreamDestroy(stream);
    return 1;
  } while (0);
  touch<<<1, 1, 0, stream>>>(v);
  return 0;
}

#define TWICE(call) if (call != cudaSuccess) __builtin_printf("%d", call)
void by_macro(float *v) { TWICE(cudaFree(v)); }

void in_loop() {
  float *v;
  cudaMalloc(&v, 4);
  for (int i = 0; i < 9; ++i)
    cudaFree(v);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: each iteration releases 'v', which is made only once
}

void given(cudaGraphExec_t graph, cudaStream_t stream) {
  cudaGraphExecDestroy(graph);
  cudaStreamDestroy(stream);
  cudaStreamCreate(&stream);
  cudaGraphLaunch(graph, stream);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'graph' is used after it is destroyed
}

void handles(float *v) {
  cudaStream_t stream;
  cudaEvent_t event;
  cudaStreamCreate(&stream);
  cudaEventCreate(&event);
  cudaStreamDestroy(stream);
  touch<<<1, 1, 0, stream>>>(v);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'stream' is used after it is destroyed
  cudaEventDestroy(event);
  cudaEventDestroy(event);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'event' is destroyed again
}

void testsAnother(float *a, float *b) {
  if (a != nullptr) cudaFree(a);
  if (b != nullptr) cudaFree(a);
  // CHECK: :[[@LINE-1]]:21: warning: 'cudaFree' frees this memory a second time
}
void resets(float *a) {
  if (a) { cudaFree(a); a = nullptr; }
  if (a) cudaFree(a);
}

void elements(float **table, int i) {
  if (table[0])
    cudaFree(table[0]);
  touch<<<1, 1>>>(table[0]);
  // CHECK: :[[@LINE-1]]:3: warning: the launch of 'touch' uses memory that has been freed
  if (table[1])
    cudaFree(table[2]);
  touch<<<1, 1>>>(table[2]);
}

struct Scratch { float *data; int users; };
static void drop(const Scratch &s) { cudaFree(s.data); }
static void reset(Scratch &s) {
  if (s.data) {
    cudaFree(s.data);
    s.data = nullptr;
  }
}
static void leave(Scratch &s) {
  if (--s.users == 0)
    cudaFree(s.data);
}
__global__ void tally(float *sum) { atomicAdd(sum, 1); }
void byHelpers(Scratch a, Scratch b, Scratch c) {
  drop(a);
  tally<<<1, 1>>>(a.data);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the launch of 'tally' uses memory that has been freed
  reset(b);
  reset(b);
  leave(c);
  touch<<<1, 1>>>(c.data);
}

void cleanUp(bool fails) {
  float *twice, *cleared;
  cudaMalloc(&twice, 4);
  cudaMalloc(&cleared, 4);
  if (fails) {
    cudaFree(cleared);
    cleared = nullptr;
    cudaFree(twice);
    goto done;
  }
  touch<<<1, 1>>>(twice);
done:
  cudaFree(twice);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaFree' frees this memory a second time
  cudaFree(cleared);
}

// A launch may turn the use off.
__global__ void byMode(float *v, float *sum, int mode, bool counts) {
  if (mode == 1)
    *sum = 0;
  if (counts && *v > 0)
    atomicAdd(sum, 1);
}
void withoutSum(float *v, float *sum) {
  cudaFree(sum);
  byMode<<<1, 1>>>(v, sum, 0, false);
}
void withFallback(float *a, float *b, float *c, cudaStream_t stream) {
  const cudaError_t status = cudaFreeAsync(a, stream);
  if (status != cudaSuccess)
    cudaFree(a);
  if (cudaFreeAsync(b, stream) == cudaErrorNotSupported)
    cudaFree(b);
  const cudaError_t last = cudaFreeAsync(c, stream);
  if (last == cudaSuccess)
    cudaFree(c);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaFree' frees this memory a second time
}
