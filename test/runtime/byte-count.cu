// RUN: %check_tidy %s cuda-byte-count %t --arch sm_86
#include "Inputs/must.h"
#include <complex>
#include <cuda_fp16.h>
#include <string>
#include <typeinfo>
#include <vector>
constexpr auto Up = cudaMemcpyHostToDevice;

void counts(const std::vector<int> &v, int *dev, float **out, int n, int m, size_t other) {
  const size_t count = v.size();
  MUST(cudaMemcpy(dev, v.data(), count, Up));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' wants bytes, but is given a number of 'int' elements
  // CHECK-MESSAGES: note: it counts elements here
  // CHECK-MESSAGES: note: multiply it by sizeof(int)
  float *host = new float[n * m];
  MUST(cudaMalloc((void **)out, m * n));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMalloc' wants bytes
  MUST(cudaMemset(dev, 0, (n + 1) * sizeof(int)));
  MUST(cudaMemset(dev, 0, n + 1));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemset' wants bytes
  int fixed[64], one;
  MUST(cudaMemcpy(dev, fixed, 64, Up));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' wants bytes
  MUST(cudaMemcpy(dev, &one, 1, Up));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' wants bytes
  size_t pitch;
  MUST(cudaMallocPitch(out, &pitch, n + 1, m));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMallocPitch' wants bytes

  MUST(cudaMemcpy(dev, fixed, 256, Up));
  MUST(cudaMalloc(out, other));
  MUST(cudaMalloc(out, v.size() * 4));
  MUST(cudaMalloc(out, v.size() * other));
  size_t grown = v.size();
  grown *= sizeof(int);
  MUST(cudaMalloc(out, grown));
  bool *flags;
  MUST(cudaMalloc(&flags, v.size()));
  MUST(cudaMemcpy((char *)dev, host, n * m, Up));
}

void from_bytes(const std::string &blob, float **out) {
  MUST(cudaMalloc(out, blob.size()));
}

struct Header { int length; float scale; };
struct Larger : Header { double extra; };
void sizes(double *host, double *dev, __half *halves, float4 *quads, Larger *l, int n, int floats) {
  MUST(cudaMemcpy(dev, host, sizeof(host), Up));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' counts with the size of a pointer, but the elements are 'double'
  MUST(cudaMemset(halves, 0, n * sizeof(__half *)));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} a pointer
  // CHECK-MESSAGES: note: use sizeof(__half)
  MUST(cudaMemset(halves, 0, sizeof(float) * n));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} the size of 'float', but the elements are '__half'
  const size_t shared = 1024 * sizeof(float);
  MUST(cudaMemset(dev, 0, shared));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} the size of 'float'
  // CHECK-MESSAGES: note: this is 4 bytes
  MUST(cudaMalloc(&quads, n * sizeof(float4)));
  MUST(cudaMemset(quads, 0, n * sizeof(float)));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} the size of 'float', but the elements are 'float4'

  MUST(cudaMemset(quads, 0, floats * sizeof(float)));
  MUST(cudaMemset(dev, 0, n * 2 * sizeof(int)));
  MUST(cudaMemset(dev, 0, n * sizeof(long long)));
  MUST(cudaMemset(dev, 0, n * sizeof(double2)));
  MUST(cudaMemset(l, 0, sizeof(Header)));
  MUST(cudaMemset(dev, 0, sizeof(int) + n * sizeof(float)));
  MUST(cudaMemcpy(dev, &host, sizeof(host), Up));
}

template <class T> void generic(T *dev, int n) {
  MUST(cudaMemset(dev, 0, n * sizeof(float)));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} but the elements are 'double'
  // CHECK-MESSAGES: note: use sizeof(T)
}
template <class T> void by_type(T *dev) {
  if (typeid(T) == typeid(float))
    MUST(cudaMemset(dev, 0, sizeof(float)));
}
template void by_type(double *);
template void generic(float *, int);
template void generic(double *, int);

__constant__ float table[16];
void bounds(float *given) {
  float stack[8], *dev, *heap = (float *)calloc(4, sizeof(float));
  MUST(cudaMalloc(&dev, 16 * sizeof(float)));
  MUST(cudaMemcpy(dev, stack, 16 * sizeof(float), Up));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' is given 64 bytes, but its source has 32
  // CHECK-MESSAGES: note: the memory is this variable
  MUST(cudaMemset(dev + 12, 0, 8 * sizeof(float)));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemset' is given 32 bytes, but its destination has 16
  MUST(cudaMemcpy(dev, heap, 5 * sizeof(float), Up));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} its source has 16
  MUST(cudaMemcpyToSymbol(table, given, sizeof table, 4));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} its destination has 60
  MUST(cudaMemcpyToSymbol(table, given, sizeof table));
  MUST(cudaMemset(dev + 8, 0, 8 * sizeof(float)));
  const int wanted = 32;
  if (wanted <= 16)
    MUST(cudaMemset(dev, 0, wanted * sizeof(float)));
}

struct Empty { int none[0]; };
namespace math { struct Point { float x, y, z; }; }
void rescaled_and_grouped(double *dev, unsigned *words, math::Point *points, const std::vector<double> &v, size_t size, int n) {
  double *host = new double[size];
  size *= sizeof(double);
  MUST(cudaMemcpy(dev, host, size, Up));
  MUST(cudaMemset(dev, 0, n * sizeof(std::complex<double>)));
  MUST(cudaMemset(words, 0, n / 2 * sizeof(double)));
  MUST(cudaMemset(dev, 0, n * sizeof(Empty)));
  MUST(cudaMemcpy(dev, v.data(), sizeof(v), Up));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} the size of 'std::vector<double>'
  // CHECK-MESSAGES: note: this is 24 bytes
  MUST(cudaMemset(points, 0, n * sizeof(points)));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} a pointer
  // CHECK-MESSAGES: note: this is 8 bytes
}
void zeroed(float *dev, int n) {
  MUST(cudaMemcpy(dev, calloc(n, sizeof(float)), n, Up));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' wants bytes
}
void counters(size_t *count, double *values) {
  MUST(cudaMalloc(&count, sizeof(count)));
  MUST(cudaMalloc(&values, sizeof(values)));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMalloc' counts with the size of a pointer
}

// A helper need not be marked noreturn to rule an instantiation out.
inline void raise(const char *why) { throw why; }
inline void fatal(const char *why) { raise(why); }
inline void complain(const char *why) {
  if (!*why)
    return;
  throw why;
}
template <class From, class To> void upload(To *dev, const void *host, int n) {
  if (sizeof(From) != sizeof(To))
    fatal("the types differ");
  MUST(cudaMemcpy(dev, host, n * sizeof(From), Up));
}
template <class From, class To> void tryUpload(To *dev, const void *host, int n) {
  if (sizeof(From) != sizeof(To))
    complain("");
  MUST(cudaMemcpy(dev, host, n * sizeof(From), Up));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' counts with the size of 'float'
}
template void upload<float>(double *, const void *, int);
template void tryUpload<float>(double *, const void *, int);

void halves(const float *host, size_t n) {
  const size_t half = n * sizeof(float);
  float *both;
  MUST(cudaMalloc(&both, 2 * half));
  MUST(cudaMemcpy(both + n, host, 2 * half, Up));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' runs past the end of its destination
  MUST(cudaMemcpy(&both[n], host, half, Up));
  MUST(cudaMemcpy((char *)both + half, host, half, Up));
}

void roomForPairs(unsigned **out, int n) {
  unsigned *pairs;
  MUST(cudaMalloc(&pairs, n * sizeof(unsigned long long)));
  *out = pairs;
}
