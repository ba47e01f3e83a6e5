// Uses every kind of helper. It compiles only after the fixes, and then tests
// them on a GPU.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>
#include <vector>

// `run` is the atomic; `next` is what it should store.
struct Add {
  template <class T> __device__ static T run(T *p, T v) { return atomicAdd(p, v); }
  template <class T> static T next(T a, T b) {
    if constexpr (std::is_integral_v<T>)
      return T(uint64_t(a) + uint64_t(b));
    else
      return a + b;
  }
};
struct BlockAdd : Add {
  template <class T> __device__ static T run(T *p, T v) { return atomicAdd_block(p, v); }
};
struct Sub {
  template <class T> __device__ static T run(T *p, T v) { return atomicSub(p, v); }
  template <class T> static T next(T a, T b) { return a - b; }
};
struct Min {
  template <class T> __device__ static T run(T *p, T v) { return atomicMin(p, v); }
  template <class T> static T next(T a, T b) { return a != a || b < a ? b : a; }
};
struct Max {
  template <class T> __device__ static T run(T *p, T v) { return atomicMax(p, v); }
  template <class T> static T next(T a, T b) { return a != a || b > a ? b : a; }
};
struct Inc {
  template <class T> __device__ static T run(T *p, T v) { return atomicInc(p, v); }
  template <class T> static T next(T a, T b) { return a >= b ? 0 : a + 1; }
};
struct Dec {
  template <class T> __device__ static T run(T *p, T v) { return atomicDec(p, v); }
  template <class T> static T next(T a, T b) { return a == 0 || a > b ? b : a - 1; }
};
struct And {
  template <class T> __device__ static T run(T *p, T v) { return atomicAnd(p, v); }
  template <class T> static T next(T a, T b) { return a & b; }
};
struct Or {
  template <class T> __device__ static T run(T *p, T v) { return atomicOr(p, v); }
  template <class T> static T next(T a, T b) { return a | b; }
};
struct Xor {
  template <class T> __device__ static T run(T *p, T v) { return atomicXor(p, v); }
  template <class T> static T next(T a, T b) { return a ^ b; }
};
struct Exch {
  template <class T> __device__ static T run(T *p, T v) { return atomicExch(p, v); }
  template <class T> static T next(T, T b) { return b; }
};
struct Swap {
  template <class T> __device__ static T run(T *p, T v) { return atomicCAS(p, T(v + 1), v); }
  template <class T> static T next(T a, T b) { return a == T(b + 1) ? b : a; }
};

// Cells 1 to 4 are contended. For 16 bits these are a high half, a whole word
// and a low half; the other cells must stay as they are.
constexpr int Cells = 8, Contended = 4, BlockSize = 256;

template <class Op, class T> __global__ void apply(T *cells, T *values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = Op::run(cells + 1 + i % Contended, values[i]);
}

template <class T> struct OnDevice {
  explicit OnDevice(const std::vector<T> &from) : size(from.size()) {
    cudaMalloc(&data, size * sizeof(T));
    cudaMemcpy(data, from.data(), size * sizeof(T), cudaMemcpyHostToDevice);
  }
  ~OnDevice() { cudaFree(data); }
  std::vector<T> read() const {
    std::vector<T> to(size);
    cudaMemcpy(to.data(), data, size * sizeof(T), cudaMemcpyDeviceToHost);
    return to;
  }
  T *data = nullptr;
  size_t size;
};

int passed, failed;

void record(bool ok, const char *what) {
  const cudaError_t error = cudaDeviceSynchronize();
  const cudaError_t launch = cudaGetLastError();
  ok &= error == cudaSuccess && launch == cudaSuccess;
  ++(ok ? passed : failed);
  if (!ok)
    printf("wrong: %s (%s)\n", what, cudaGetErrorString(launch));
}

// The host has no arithmetic on halves.
template <class T> using Wide = std::conditional_t<std::is_class_v<T>, float, T>;

template <class T> uint64_t bitsOf(T value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  return Wide<T>(value) != Wide<T>(value) ? UINT64_MAX : bits;
}

enum Input { Mixed, Negative, SomeNaN, NaNAtFirst };

template <class T> T sample(unsigned i, Input input) {
  const unsigned hash = (i + 1) * 2654435761u >> 8;
  if constexpr (std::is_integral_v<T>)
    return T(hash % 3 ? int(hash % 7) - 3 : (hash + 1) * 0x9e3779b97f4a7c15);
  else if (input == SomeNaN && hash % 301 == 0)
    return T(NAN);
  else
    return T(input == Negative ? -1.f - hash % 999 : (int(hash % 2000) - 1000) / 7.f + .01f);
}

// If the updates were atomic, each value that was stored is either the last
// one or was returned to exactly one later update. A vector type V is updated
// lane by lane, each of type T.
template <class Op, class V, class T = V> void test() {
  constexpr int Lanes = sizeof(V) / sizeof(T);
  const int blocks = std::is_same_v<Op, BlockAdd> ? 1 : 16;
  bool ok = true;
  for (const Input input : {Mixed, Negative, SomeNaN, NaNAtFirst}) {
    std::vector<T> before(Cells * Lanes), values(blocks * BlockSize * Lanes);
    for (size_t i = 0; i < before.size(); ++i)
      before[i] = sample<T>(i + 77 * input, input);
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = sample<T>(i + 1000, input);
    if constexpr (!std::is_integral_v<T>)
      if (input == NaNAtFirst)
        std::fill(before.begin(), before.end(), T(NAN));

    OnDevice<T> cells(before), results(values);
    apply<Op><<<blocks, BlockSize>>>((V *)cells.data, (V *)results.data);
    const std::vector<T> after = cells.read(), olds = results.read();

    for (int at = 0; at < Cells * Lanes; ++at) {
      std::vector<uint64_t> stored{bitsOf(before[at])}, seen{bitsOf(after[at])};
      const bool isContended = at >= Lanes && at < (1 + Contended) * Lanes;
      for (size_t i = at - Lanes; isContended && i < olds.size(); i += Contended * Lanes) {
        stored.push_back(bitsOf(T(Op::next(Wide<T>(olds[i]), Wide<T>(values[i])))));
        seen.push_back(bitsOf(olds[i]));
      }
      std::sort(stored.begin(), stored.end());
      std::sort(seen.begin(), seen.end());
      ok &= stored == seen;
    }
  }
  record(ok, __PRETTY_FUNCTION__);
}

// Outside templates, these are fixed with casts.
__global__ void casts(size_t *count, int64_t *sums) {
  const size_t ticket = atomicAdd(count, 1);
  atomicAdd(sums, -3);
  atomicMin(sums + 1, -static_cast<int64_t>(ticket));
}

__global__ void addVector(float2 *out, bool inShared) {
  __shared__ float2 sum;
  sum = make_float2(0, 0);
  __syncthreads();
  Add::run(inShared ? &sum : out, make_float2(1, -2));
  __syncthreads();
  *out = sum;
}

int main() {
  test<Add, int>(), test<Add, char>(), test<Add, short>(), test<Add, long>();
  test<Add, double>(), test<Add, __half>(), test<Add, __nv_bfloat16>();
  test<Add, __half2, __half>(), test<Add, __nv_bfloat162, __nv_bfloat16>();
  test<Add, float2, float>(), test<Add, float4, float>();
  test<BlockAdd, int>(), test<BlockAdd, double>(), test<BlockAdd, __half>();
  test<Sub, size_t>(), test<Sub, float>(), test<Sub, __half2, __half>();
  test<Min, signed char>(), test<Min, double>(), test<Min, __nv_bfloat16>();
  test<Max, short>(), test<Max, int64_t>(), test<Max, float>(), test<Max, __half>();
  test<Max, __nv_bfloat162, __nv_bfloat16>();
  test<Inc, unsigned short>(), test<Dec, unsigned long long>();
  test<And, short>(), test<Or, unsigned char>(), test<Xor, size_t>();
  test<Exch, double>(), test<Exch, __half>();
  test<Swap, unsigned short>(), test<Swap, signed char>(), test<Swap, long long>();

  OnDevice<size_t> count(std::vector<size_t>(1));
  OnDevice<int64_t> sums(std::vector<int64_t>(2));
  casts<<<16, 256>>>(count.data, sums.data);
  record(count.read()[0] == 4096 && sums.read() == std::vector<int64_t>{-12288, -4095}, "casts");

  OnDevice<float> sum(std::vector<float>(2));
  addVector<<<1, 256>>>((float2 *)sum.data, true);
  record(sum.read() == std::vector<float>{256, -512}, "shared memory");

  printf("%d passed, %d failed\n", passed, failed);
  return failed != 0;
}
