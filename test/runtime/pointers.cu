// What the analysis follows, and where it gives up. Each read of device memory
// on the host shows that a pointer is known.
// RUN: %check_tidy %s cuda-memory-space %t --arch sm_86
// RUN: %check_tidy %s cuda-memory-space %t --arch sm_86 --pass sm_86
#include "Inputs/must.h"
#include "Inputs/open.h"
#include <algorithm>
#include <vector>

void unknown(float **);
void keep(float **);
void anything();
float sink;

void arithmetic(int n) {
  float *p;
  MUST(cudaMalloc(&p, 64));
  float *q = p + n, *&alias = q, **indirect = &p;
  sink = *(q - 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
  ((char *)alias)[2] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host writes
  sink = (*indirect)[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
  for (float *r = p; r != q; ++r)
    sink += *r;
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
  sink = sizeof p[0] + (&p[1] - q);
}

void branches(bool flag, float *given) {
  float *alike, *mixed, *maybe = nullptr, *later;
  if (flag) {
    MUST(cudaMalloc(&alike, 64));
    MUST(cudaMalloc(&mixed, 64));
    MUST(cudaMalloc(&maybe, 64));
  } else {
    MUST(cudaMalloc(&alike, 32));
    mixed = (float *)malloc(64);
  }
  sink = *alike;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
  sink = *mixed;
  sink = *maybe;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
  sink = *(flag ? alike : given);
  MUST(cudaMalloc(&later, 64));
  later = given;
  sink = *later;
}

void lost(bool flag, float *given) {
  float *a, *b, *c, *d, *e;
  MUST(cudaMalloc(&a, 64));
  b = c = d = e = a;
  unknown(&a);
  sink = *a;
  std::swap(b, given);
  sink = *b;
  auto reset = [&] { c = given; };
  reset();
  sink = *c;
  *(flag ? &d : &a) = given;
  sink = *d;
  anything();
  sink = *e;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
  for (int i = 0; i < 2; ++i) {
    if (i == 1)
      sink = *e;
    e = given;
  }
}

struct Pair { float *host, *dev; };
template <class T> T *device_array(int n) {
  T *p = nullptr;
  MUST(cudaMalloc(&p, n * sizeof(T)));
  return p;
}
static void into(float *&p) { p = device_array<float>(4); }
static Pair make_pair() { return {new float[4], device_array<float>(4)}; }
static float first(const float *p) { return p[0]; }
static float chosen(const float *p, bool on_host) { return on_host ? *p : 0; }
static float *recursive(int n) { return n ? recursive(n - 1) : &sink; }

void helpers() {
  float *p;
  into(p);
  sink = *p;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
  sink = first(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads device memory
  // CHECK-MESSAGES: note: the call does that here
  // CHECK-MESSAGES: note: the memory is allocated here
  sink = chosen(p, false) + *recursive(2);
  Pair pair = make_pair(), copy = pair;
  sink = *copy.host;
  sink = *copy.dev;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
  copy.dev = copy.host;
  sink = *copy.dev;
  float *rows[4];
  for (int i = 0; i < 4; ++i)
    MUST(cudaMalloc(&rows[i], 64));
  sink = *rows[1];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
}

// A field or a global is known if all that is ever put there agrees.
static float *weights;
class Layer {
  float *bias = nullptr, *either = nullptr, *leaked = nullptr;
public:
  void load(float *given) {
    MUST(cudaMalloc(&bias, 64));
    MUST(cudaMalloc(&either, 64));
    MUST(cudaMalloc(&leaked, 64));
    MUST(cudaMalloc(&weights, 64));
  }
  void borrow(float *given) { either = given; }
  float **expose() { return &leaked; }
  void show() {
    sink = *bias;
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
    sink = *weights;
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
    sink = *either + *leaked;
  }
};

// Other files can set what a header declares.
void fill_open(Open &o) {
  MUST(cudaMalloc(&o.data, 64));
  MUST(cudaMalloc(&exported, 64));
}
float read_open(Open &o) { return *o.data + *exported; }

// One type serves both sides, and the host's objects come from another file.
struct Matrix { float *elements; };
float multiply(Matrix host) {
  Matrix dev;
  MUST(cudaMalloc(&dev.elements, 64));
  return *host.elements;
}
struct State { float *dev; };
static void set_up(State &s) { MUST(cudaMalloc(&s.dev, 64)); }
static float peek(State &s) { return *s.dev; }
// CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
float run() {
  static State s;
  set_up(s);
  return peek(s);
}

static float from_either(float *p, float *dev) { return p == dev ? 0 : *p; }
void libraries(float **table) {
  float *p;
  MUST(cudaMalloc(&p, 64));
  sink = from_either(p, p);
  std::fill(p, p + 16, 0.f);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host writes
  std::vector<float> copy(p, p + 16);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
  sink = std::max(sink, p[0]);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
  std::vector<float *> pointers(2, p);
  sink = std::distance(p, p + 16);
  MUST(cudaMalloc(&table, 64));
  MUST(cudaMalloc(&table[0], 64));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host writes
}
