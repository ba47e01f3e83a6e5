// A wrong cudaFree only fails. It becomes a real release only if nothing needs
// the memory afterwards, and every build allocates it alike.
// RUN: %tidy -checks=-*,cuda-mismatched-free %s -- %cuda_flags --cuda-host-only > %t.out
// RUN: grep 'no automatic fix' %t.out | FileCheck %s --implicit-check-not=note:
// RUN: grep 'warning: ' %t.out | count 18
#include "Inputs/must.h"
#include <memory>
#include <string.h>

void keep(float *);
static float sum(const float *p) { return p[0] + p[1]; }
static float *last;
static void remember(float *p) { last = p; }

float fixed(float *d, int n) {
  float *h = (float *)malloc(64);
  memset(h, 0, 64);
  MUST(cudaMemcpy(h + 1, d, 8, cudaMemcpyDeviceToHost));
  h[2] += sum(h);
  const float result = *h;
  MUST(cudaFree(h));
  h = nullptr;
  for (int i = 0; i < n; ++i) {
    float *own = new float[4];
    (void)cudaFree(own);
  }
  return result;
}

float *live(int n) {
  float *read = new float[4](), *looped = new float[4], *aliased = new float[4];
  float *given = new float[4], *stored = new float[4], *owned = new float[4];
  float *inside = new float[4], *captured = new float[4], *logged = new float[4];
  float *alias = aliased;
  float &element = inside[1];
  const auto later = [=] { return captured[0]; };
  const std::unique_ptr<float[]> owner(owned);
  keep(given);
  remember(stored);
  (void)cudaFree(read); // CHECK: :[[@LINE]]:{{.*}} may be used, freed or owned
  while (n--)
    (void)cudaFree(looped); // CHECK: :[[@LINE]]:{{.*}} may be used, freed or owned
  (void)cudaFree(aliased);  // CHECK: :[[@LINE]]:{{.*}} may be used, freed or owned
  (void)cudaFree(given);    // CHECK: :[[@LINE]]:{{.*}} may be used, freed or owned
  (void)cudaFree(stored);   // CHECK: :[[@LINE]]:{{.*}} may be used, freed or owned
  (void)cudaFree(owned);    // CHECK: :[[@LINE]]:{{.*}} may be used, freed or owned
  (void)cudaFree(inside);   // CHECK: :[[@LINE]]:{{.*}} may be used, freed or owned
  (void)cudaFree(captured); // CHECK: :[[@LINE]]:{{.*}} may be used, freed or owned
  (void)cudaFree(logged);   // CHECK: :[[@LINE]]:{{.*}} another build
#ifdef VERBOSE
  printf("%f\n", logged[0]);
#endif
  *alias = read[0] + element + later();
  return alias;
}

class Sole {
  float *data = nullptr;

public:
  Sole() { MUST(cudaMallocHost(&data, 64)); }
  ~Sole() { (void)cudaFree(data); }
};
class Copied {
  float *data;

public:
  Copied() { MUST(cudaMallocHost(&data, 64)); }
  ~Copied() { (void)cudaFree(data); } // CHECK: :[[@LINE]]:{{.*}} may be used, freed or owned
};
Copied copy(const Copied &from) { return from; }

#ifdef PAGEABLE
#define ALLOCATE(p) (p = (float *)malloc(64))
#else
#define ALLOCATE(p) cudaMallocHost(&p, 64)
#endif
static float *buffer() {
  float *p;
#ifdef PAGEABLE
  p = (float *)malloc(64);
#else
  MUST(cudaMallocHost(&p, 64));
#endif
  return p;
}
void otherAllocators() {
  float *byMacro, *byHelper = buffer(), *byBranch;
  (void)ALLOCATE(byMacro);
#ifndef PAGEABLE
  MUST(cudaMallocHost(&byBranch, 64));
#endif
  free(byMacro);  // CHECK: :[[@LINE]]:{{.*}} may allocate it in another way
  free(byHelper); // CHECK: :[[@LINE]]:{{.*}} may allocate it in another way
  free(byBranch); // CHECK: :[[@LINE]]:{{.*}} may allocate it in another way
}

struct Arena {
  void free(void *);
  void run() {
    void *p = malloc(64);
    (void)cudaFree(p); // CHECK: :[[@LINE]]:{{.*}} 'free' is not declared here
  }
};
namespace pool {
void free(void *);
void run() {
  void *p = malloc(64);
  (void)cudaFree(p); // CHECK: :[[@LINE]]:{{.*}} the project has its own 'free'
}
} // namespace pool
