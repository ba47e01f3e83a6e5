// Expressions and templates that only nvcc accepts keep their types, and the
// findings and fixes in them their places.
// RUN: rm -rf %t && mkdir %t && cp %s %t/k.cu && cd %t
// DEFINE: %{flags} = -arch=sm_80 -isystem %S/Inputs
// DEFINE: %{tidy} = %cuda_tidy --config={} --checks='-*,cuda-double-literal,*-cstyle-cast'
// DEFINE: %{match} = FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
// RUN: %{tidy} --every-pass k.cu -- %nvcc %{flags} | %{match}
// RUN: %cuda_tidy --config={} --checks='-*,cuda-double-literal' --fix k.cu -- %nvcc %{flags} | %{match}
// RUN: sed -E '/^ *\/\//!s/(0\.[0-9]+)/\1f/g' %s | diff - k.cu
// RUN: %nvcc %{flags} -w -c k.cu -o k.o

#include <library.cuh>
#include <type_traits>

#define SAME(Type, ...) static_assert(std::is_same<Type, decltype(__VA_ARGS__)>::value, "")
#define ADD(a, b) a + b
#define AS_IS(x) x
#define BASE ring.base

struct Ring { void *base; __device__ void *at(int n) const { return base + n * 64; } };
template <class T> __device__ auto advanced(T *p, int n) { p += n; return p + n - 1; }

__device__ void bytes(void *p, const void *q, Ring ring, int n, float *x) {
  auto a = p + n; SAME(void *, a);
  auto b = q - n + 2 + n; SAME(const void *, b);
  auto c = advanced(p, n); SAME(void *, c);
  auto d = advanced(x, n); SAME(float *, d);
  auto e = ADD(q, n); SAME(const void *, e);
  auto f = ADD(n, *x); SAME(float, f);
  auto g = AS_IS(BASE + AS_IS(n)); SAME(void *, g);
  auto h = (skipHeader(p) + 1) + n; SAME(void *, h);
  p += n, q -= 4;
  *static_cast<float *>(p + (*x * 0.1 > 1)) = *x * 0.2;
  // CHECK: :[[@LINE-1]]:35: warning: double literal '0.1'
  // CHECK: :[[@LINE-2]]:52: warning: double literal '0.2'
}

template <class T> constexpr int kSize = sizeof(T);
static_assert(kSize<void> + kSize<int> + alignof(void) == 6, "");

__device__ void rounded(float *x, int n) {
  static constexpr char kMode[] = ".rn";
  for (int i = 0; i < n; ++i)
    asm("add%1.f32 %0, %0, %2;" : "+f"(x[i]) : "C"(kMode), "f"(float(x[n] * 0.9)));
  // CHECK: :[[@LINE-1]]:77: warning: double literal '0.9'
}

struct Divisor {
  __device__ operator int() const { return 3; }
  __device__ short operator-(int) const { return 1; }
  friend __device__ char operator%(int, const Divisor &) { return 1; }
};
template <class D> __device__ auto rest(long n, D d) { return n % d; }
__device__ void divide(long n, Divisor d) {
  auto a = d - n; SAME(short, a);
  auto b = rest(n, d); SAME(char, b);
  auto c = rest(n, 2); SAME(long, c);
}

typedef float Raw __attribute__((vector_size(16)));
struct Packed {
  Packed(Raw raw) : raw(raw) {}
  operator const Raw &() const { return raw; }
  Raw raw;
};
char operator<(const Packed &, const Packed &);
void compare(const Packed &packed, Raw raw) {
  auto a = packed < raw; SAME(char, a);
}

struct Lens {
  static constexpr int kRings = 4;
  static constexpr float kZoom = 2;
  enum { kBlades = 6 };
  static constexpr __device__ int stops() { return 8; }
  float focus;
};
template <int N> struct Count { static constexpr int value = N; };
template <int N> __device__ int count() { return N; }

struct Rig {
  Lens lens, *spare;
  __device__ int rings() const { return Count<lens.kRings>::value; }
};

__device__ float constants(const Rig &rig, const Lens *other, float x) {
  const Lens &lens = rig.lens;
  constexpr float inverse = 1 / lens.kZoom;
  static_assert(rig.spare->kRings + other[1].kBlades + lens.stops() == 18, "");
  __shared__ float tile[lens.kRings];
  Count<other->kRings> four; SAME(Count<4>, four);
  const int blades = lens.kBlades;
  switch (count<blades>()) { case lens.kRings: return tile[0]; }
  return count<lens.kRings>() * inverse * lens.focus * 0.3;
  // CHECK: :[[@LINE-1]]:56: warning: double literal '0.3'
}

template <class L> __device__ float generic(const L &lens, const L *other) {
  constexpr int both = lens.kRings + other->kBlades;
  __shared__ float tile[lens.kRings];
  Count<lens.stops()> eight; SAME(Count<8>, eight);
  return count<lens.kRings>() * both * tile[sizeof(lens.focus) - 1] * lens.focus * 0.4;
  // CHECK: :[[@LINE-1]]:84: warning: double literal '0.4'
}
template __device__ float generic(const Lens &, const Lens *);

template <int Width> struct Shelf {
  template <class T> __device__ T twice(T value) { return value * Width; }
  __device__ float once(float value) { return value; }
};
template <class S> __device__ float keyword(S shelf, float x) {
  return shelf.template twice(x) * shelf.template once(x) * 0.6;
  // CHECK: :[[@LINE-1]]:61: warning: double literal '0.6'
}
template __device__ float keyword(Shelf<2>, float);

template <class To, class From> __device__ To convert(From from) { return from; }
template <int N> __device__ float convert<float, Count<N>>(Count<N>) { return N; }
__device__ float overloads(int n) { return convert<float>(n) * 0.7; }
// CHECK: :[[@LINE-1]]:64: warning: double literal '0.7'

template <class T> __device__ Span(T *, int) -> Span<T>;
void guided(float *p) { Span span(p); SAME(Span<float>, span); }

#ifdef __CUDA_ARCH__
#define SIDE __device__
#else
#define SIDE
#endif
struct Flags {
  SIDE Flags() {}
  SIDE ~Flags() {}
  SIDE Flags &operator^=(const Flags &) { return *this; }
  SIDE float operator[](int) const { return 1; }
};
SIDE inline Flags operator+(Flags a, Flags) { return a; }
__global__ void toggle(float *x) {
  Flags a, b;
  *x = (a ^= a + b)[0] * 0.8;
  // CHECK: :[[@LINE-1]]:26: warning: double literal '0.8'
}

struct alignas(16) Quad { float part[4]; };
struct Padded { char first; alignas(4) Quad quad; };
static_assert(sizeof(Padded) == 32, "");

struct Camera { __device__ Camera() {} float focus; };
template <class T> T focused(T focus) { Camera lens; lens.focus = focus; return lens.focus; }
float focus = focused(1.f);

template <int Steps> struct Lanes { enum { kClamp = ((-1 << Steps) & 31) << 8 }; };
__device__ void clamp() {
  static_assert(Lanes<2>::kClamp == 28 << 8 && (-3LL << 33) == -(3LL << 32) * 2, "");
}

template <class T> struct View { __device__ View(T *) {} };
template <class T> struct Matrix {
  operator View<T>() const { return View<T>(data); }
  T *data;
};
__global__ void view(View<float>) {}
void show(Matrix<float> m) { view<<<1, 1>>>(m); }

bool cleared(int n, int m) {
  float sums[n * m] = {0.f}, rest[n + 1]{ 0, };
  int counts[n][m] = {
  };
  bool seen[n] = {false};
  return seen[0] || sums[0] + rest[0] > counts[0][0];
}
