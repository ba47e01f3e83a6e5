// Handles in fields and in global variables, after they are destroyed.
// RUN: %tidy -checks='-*,cuda-use-after-free' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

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

cudaTextureObject_t texture, spare;
__global__ void sample(cudaTextureObject_t);
static void take_spare() { texture = spare; }
void integer_handle() {
  cudaDestroyTextureObject(texture);
  take_spare();
  sample<<<1, 1>>>(texture);
}

struct Scope {
  Scope() { cudaEventCreate(&ready); }
};
void by_constructor() {
  cudaEventDestroy(ready);
  const Scope scope;
  cudaEventSynchronize(ready);
}

struct Worker {
  cudaStream_t stream;
  virtual void open() {}
  void by_override() {
    cudaStreamDestroy(stream);
    open();
    cudaStreamSynchronize(stream);
  }
  void by_thread() {
    cudaStreamDestroy(stream);
    std::thread(&Worker::open, this).join();
    cudaStreamSynchronize(stream);
  }
};

void by_library(std::vector<Session> &all, Session *alias) {
  Session &first = all.front();
  cudaStreamDestroy(first.stream);
  all.erase(all.begin());
  cudaStreamDestroy(first.stream);
  memset(alias, 0, sizeof *alias);
  cudaStreamSynchronize(first.stream);
}

struct Timed {
  cudaEvent_t event;
};
struct Upload : Timed {};
struct Download : Timed {};
struct Both : Upload, Download {
  ~Both() {
    cudaEventDestroy(Upload::event);
    cudaEventDestroy(Download::event);
  }
};

union Slot {
  cudaStream_t stream;
  void *raw;
};
void by_union(Slot &slot, void *other) {
  cudaStreamDestroy(slot.stream);
  slot.raw = other;
  cudaStreamSynchronize(slot.stream);
}
