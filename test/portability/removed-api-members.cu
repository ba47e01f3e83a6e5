// A member is not the removed name that a using-directive brings into sight.
// RUN: %cuda_tidy --checks='-*,cuda-removed-api' --arch=sm_80 %s -- \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <cub/block/block_reduce.cuh>
#include <thrust/functional.h>
using namespace cub;
using namespace thrust;

template <class T, int N> __device__ T members(T (&v)[2], T &object, T *pointer) {
  __shared__ typename BlockReduce<T, N>::TempStorage storage;
  T sum = BlockReduce<T, N>(storage).template Sum<2>(v);
  sum += pointer->template Max<2>(v) + object.template identity<T>(v);
  sum += T::Max(v) + T::template Min<2>(v) + decltype(sum)::Sum(v);
  sum += BlockReduce<T, N>::Sum(v) + BlockReduce<BlockReduce<T, N>, N>::template Max<2>(v);
  typename BlockReduce<T, N>::template identity<T> nested;
  typename BlockReduce<T, N>::textureReference reference;
  T::template cudaThreadSynchronize<N>();
  return sum;
}

template <class T> void uses(T x) {
  if (x)
    ::cudaThreadSynchronize();
  // CHECK: :[[@LINE-1]]:7: warning: 'cudaThreadSynchronize' was removed
  x = x > ::cub::Max()(x, x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cub::Max' was removed
  x = x > ::cudaThreadSynchronize();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaThreadSynchronize' was removed
  x = Sum()(x, x);
  // CHECK: :[[@LINE-1]]:7: warning: 'cub::Sum' was removed
}

// Tags that are never defined, and functions that a template finds later.
namespace app {
struct Division;
enum class Equality : int;
void report(const Division &, Equality);
template <class V> auto gap(const V &a, const V &b) { return Difference(a, b); }
} // namespace app
