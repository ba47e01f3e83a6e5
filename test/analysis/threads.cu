// Each probe shows a value's uniformity, its range, and its value in the threads
// of a block of four, where N is a part that they share and that is not known.
// RUN: %llvm_bin/clang-tidy -load=%thread_facts -checks='-*,test-thread-facts' %s -- %cuda_flags \
// RUN:   | grep warning: | FileCheck %s

template <class T> __device__ void probe(T);
__device__ int unseen();
__device__ int twice(int x) { return 2 * x; }
__device__ void bump(int &x, int by) { x += by; }
__device__ int forever(int x) { return x ? forever(x - 1) : 0; }
struct Sizes {
  int rows, columns;
};

__global__ void sources(const int *v, int n, Sizes sizes) {
  __shared__ int s[32];
  probe(n); // CHECK: :[[@LINE]]:3: warning: block; -2147483648 to 2147483647; N + 0;
  probe(sizes.columns); // CHECK: :[[@LINE]]:3: warning: block;
  probe(blockIdx.y); // CHECK: :[[@LINE]]:3: warning: block; 0 to 65534; 0;
  probe(threadIdx.x); // CHECK: :[[@LINE]]:3: warning: thread; 0 to 1023; 0 1 2 3;
  probe(threadIdx.x / 32); // CHECK: :[[@LINE]]:3: warning: warp; 0 to 31; 0;
  probe(threadIdx.x & 31); // CHECK: :[[@LINE]]:3: warning: thread; 0 to 31; 0 1 2 3;
  probe(v[blockIdx.x]); // CHECK: :[[@LINE]]:3: warning: block;
  probe(v[threadIdx.x]); // CHECK: :[[@LINE]]:3: warning: thread; {{.*}}; ?;
  probe(s[0]); // CHECK: :[[@LINE]]:3: warning: block;
  probe(s[threadIdx.x]); // CHECK: :[[@LINE]]:3: warning: unknown;
  probe(__syncthreads_or(v[threadIdx.x])); // CHECK: :[[@LINE]]:3: warning: block;
  probe(__ballot_sync(~0u, v[threadIdx.x])); // CHECK: :[[@LINE]]:3: warning: warp;
  probe(unseen() + threadIdx.x); // CHECK: :[[@LINE]]:3: warning: unknown;
}

// Names are no evidence.
__global__ void names(int tid) {
  const int uniform = threadIdx.x;
  probe(tid); // CHECK: :[[@LINE]]:3: warning: block;
  probe(uniform); // CHECK: :[[@LINE]]:3: warning: thread;
}

__global__ void data(int n) {
  probe(n + 3 * threadIdx.x - 1); // CHECK: :[[@LINE]]:3: warning: thread; {{.*}}; N + -1 2 5 8;
  probe(twice(threadIdx.x)); // CHECK: :[[@LINE]]:3: warning: thread; 0 to 2046; 0 2 4 6;
  probe(twice(n)); // CHECK: :[[@LINE]]:3: warning: block;
  int x = 1;
  bump(x, threadIdx.x);
  probe(x); // CHECK: :[[@LINE]]:3: warning: thread; 1 to 1024; 1 2 3 4;
  Sizes both{n, x};
  probe(both.rows); // CHECK: :[[@LINE]]:3: warning: block;
  [&] { both.rows = both.columns ^ 1; }();
  probe(both.rows); // CHECK: :[[@LINE]]:3: warning: thread; {{.*}}; 0 3 2 5;
  probe(forever(n)); // CHECK: :[[@LINE]]:3: warning: unknown;
}

__global__ void control(int n) {
  int byBlock = 1, byThread = 1, rounds = 0, sum = 0;
  if (n > 0)
    byBlock = 2;
  if (threadIdx.x > 1)
    byThread = 2;
  probe(byBlock); // CHECK: :[[@LINE]]:3: warning: block; 1 to 2;
  probe(byThread); // CHECK: :[[@LINE]]:3: warning: thread; 1 to 2; 1 1 2 2;
  for (unsigned i = 0; i < threadIdx.x; ++i)
    ++rounds;
  probe(rounds); // CHECK: :[[@LINE]]:3: warning: thread; {{.*}}; 0 1 2 3;
  // A loop is run only if some step depends on it.
  if (rounds > 4)
    unseen();
  if (threadIdx.x == 9)
    return;
  for (int i = 0; i < 4; ++i)
    sum += i;
  probe(sum); // CHECK: :[[@LINE]]:3: warning: block; {{.*}}; 6;
  if (sum > 6)
    unseen();
}

template <int Stride> __global__ void scaled() {
  probe(threadIdx.x * Stride); // CHECK: :[[@LINE]]:3: warning: block; 0 to 0; 0;
}
template __global__ void scaled<0>();

__device__ void alone(int x) {
  probe(x); // CHECK: :[[@LINE]]:3: warning: unknown;
}

__global__ void jumpsIn(int n) {
  if (n)
    goto inside;
  while (n < 9) {
    ++n;
  inside:
    probe(n); // CHECK: :[[@LINE]]:5: warning: not analysed
  }
}
