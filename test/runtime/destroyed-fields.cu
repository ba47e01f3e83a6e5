// Handles in fields and in global variables, after they are destroyed.
// RUN: %tidy -checks='-*,cuda-use-after-free' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <cstdio>
#include <cstdlib>

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    fputs(cudaGetErrorString(status), stderr);
    abort();
  }
}

struct Session {
  cudaStream_t stream;
  void *memory;
  Session *next;
  int count;

  void open() { cudaStreamCreate(&stream); }
  void close() {
    check(cudaStreamDestroy(stream));
    count = 0;
    check(cudaFreeAsync(memory, stream));
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'stream' is used after it is destroyed
  }
  void reopen() {
    cudaStreamDestroy(stream);
    open();
    cudaStreamSynchronize(stream);
  }
};

void twice(Session *s) {
  cudaStreamDestroy(s->stream);
  s->count = 0;
  cudaStreamDestroy(s->stream);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'stream' is destroyed again
}

cudaEvent_t ready;
void global() {
  cudaEventDestroy(ready);
  cudaEventSynchronize(ready);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'ready' is used after it is destroyed
}

void others(Session *s, Session *t) {
  cudaStreamDestroy(s->stream);
  cudaStreamDestroy(t->stream);
  s = s->next;
  cudaStreamDestroy(s->stream);
}

void renew();
void unseen(Session &s) {
  cudaStreamDestroy(s.stream);
  renew();
  cudaStreamSynchronize(s.stream);
}

void by_another_name(Session &s) {
  cudaStream_t &same = s.stream;
  cudaStreamDestroy(s.stream);
  cudaStreamCreate(&same);
  cudaStreamSynchronize(s.stream);
}

void replaced(Session s, Session t) {
  cudaStreamDestroy(s.stream);
  s = t;
  cudaStreamSynchronize(s.stream);
}
