// RUN: %check_tidy %s cuda-stream-mismatch %t --arch sm_86
// RUN: %check_tidy %s cuda-stream-mismatch %t --arch sm_86 --prefix ,THREAD -- -DCUDA_API_PER_THREAD_DEFAULT_STREAM=1
#include "Inputs/must.h"
__global__ void update(int *n) { ++*n; }
__global__ void look(const int *in, int *out) { *out = *in; }

void given(int *n, cudaStream_t s) {
  MUST(cudaMemset(n, 0, 4));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemset' is on the default stream, but work on another stream uses the same memory, with no wait between
  // CHECK-MESSAGES: note: the other stream is used here
  // CHECK-MESSAGES: note: pass 's'
  update<<<1, 1, 0, s>>>(n);
  update<<<1, 1, 0, 0>>>(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the launch of 'update' is on the default stream
  // CHECK-MESSAGES: note: pass 's'
}

// The copy counts on the default stream to come after the launch, so moving the
// launch alone is not offered.
void copied(int *n, int *host, cudaStream_t s) {
  update<<<1, 1, 0, s>>>(n);
  update<<<1, 1, 0, 0>>>(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the launch of 'update' is on the default stream
  // CHECK-MESSAGES-NOT: note: pass 's'
  MUST(cudaMemcpy(host, n, 4, cudaMemcpyDeviceToHost));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' is on the default stream
}

static void clear(int *n, cudaStream_t s = 0) { MUST(cudaMemsetAsync(n, 0, 4, s)); }
struct Job { int *count; cudaStream_t stream; };
void through_helpers(Job &job) {
  clear(job.count, job.stream);
  update<<<1, 1, 0, job.stream>>>(job.count);
  clear(job.count);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemsetAsync' is on the default stream
  // CHECK-MESSAGES: note: the call does that here
}

void ordered(int *n, int *host, cudaStream_t s, cudaEvent_t e) {
  MUST(cudaMemcpy(n, host, 4, cudaMemcpyHostToDevice));
  update<<<1, 1, 0, s>>>(n);
  MUST(cudaEventRecord(e, s));
  MUST(cudaStreamWaitEvent(0, e));
  update<<<1, 1>>>(n);
  if (*host)
    MUST(cudaStreamSynchronize(0));
  update<<<1, 1, 0, s>>>(n);
}

void apart(int *a, int *b, int *c, bool flag, cudaStream_t s) {
  look<<<1, 1, 0, s>>>(a, b);
  look<<<1, 1>>>(a, b + 1);
  for (int i = 0; i < 2; ++i) {
    if (flag)
      update<<<1, 1, 0, s>>>(c);
    else
      update<<<1, 1>>>(c);
  }
}

void created(int *a, int *b) {
  cudaStream_t free_running, blocking;
  MUST(cudaStreamCreateWithFlags(&free_running, cudaStreamNonBlocking));
  MUST(cudaStreamCreate(&blocking));
  update<<<1, 1, 0, free_running>>>(a);
  update<<<1, 1>>>(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the launch of 'update'
  // The legacy default stream waits for this one.
  update<<<1, 1, 0, blocking>>>(b);
  update<<<1, 1>>>(b);
  // CHECK-MESSAGES-THREAD: :[[@LINE-1]]:3: warning: the launch of 'update'
}

__global__ void copy(int *in, int *out) { *out = *in; }
__global__ void part(int *v, int first) { v[first + threadIdx.x] = 0; }
void look_alikes(int *a, int *b, int *c, int *d, int *e, cudaStream_t s) {
  if (!s)
    MUST(cudaMemset(a, 0, 4));
  update<<<1, 1, 0, s>>>(a);
  copy<<<1, 1, 0, s>>>(b, c);
  copy<<<1, 1>>>(b, d);
  part<<<1, 8, 0, s>>>(e, 0);
  part<<<1, 8>>>(e, 8);
}

__global__ void increment(int *p) { ++*p; }
void fills_that_wait(cudaStream_t s) {
  int *pinned, *managed;
  MUST(cudaMallocHost(&pinned, sizeof(int)));
  MUST(cudaMallocManaged(&managed, sizeof(int)));
  MUST(cudaMemset(pinned, 0, sizeof(int)));
  increment<<<1, 1, 0, s>>>(pinned);
  MUST(cudaMemset(managed, 0, sizeof(int)));
  increment<<<1, 1, 0, s>>>(managed);
}
