// A check that this build turns off on purpose still counts.
// RUN: %cuda_tidy --config={} --checks='-*,cuda-unchecked-*' %s -- | FileCheck %s --implicit-check-not=warning:
#include <cstdlib>
static void stopOnError() { if (cudaGetLastError()) abort(); }
static void trace() {}
#ifdef DEBUG
#define DIRECT if (cudaPeekAtLastError()) abort()
#define BY_HELPER() stopOnError()
#define BY_MEMBER verify()
#define TRACE trace()
#else
#define DIRECT
#define BY_HELPER()
#define BY_MEMBER
#define TRACE
#endif
__global__ void k() {}
static void direct(float **v) { cudaMalloc(v, 4); DIRECT; }
static void byHelper() { k<<<1, 1>>>(); BY_HELPER(); }
static void traced() { DIRECT; k<<<1, 1>>>(); TRACE; }
// CHECK: :[[@LINE-1]]:{{.*}} warning: nothing checks whether this launch was refused
#define ALLOCATE(p) cudaMalloc(p, 4); BY_MEMBER
struct Grid {
  void verify(), grow(float **v);
};
void Grid::grow(float **v) { ALLOCATE(v); }
