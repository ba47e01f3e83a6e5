// RUN: %check_tidy %s cuda-async-copy %t --arch sm_86
#include "Inputs/must.h"
#include <memory>
constexpr auto Down = cudaMemcpyDeviceToHost;
int sink;
void elsewhere();

static int sum(const int *v, int n) {
  int total = 0;
  for (int i = 0; i < n; ++i)
    total += v[i];
  return total;
}
static void fetch(int *to, const int *from, cudaStream_t s) {
  MUST(cudaMemcpyAsync(to, from, 4, Down, s));
}
static void finish(cudaStream_t s) { MUST(cudaStreamSynchronize(s)); }

void early(const int *dev, int n, int at, cudaStream_t s, cudaEvent_t e) {
  int *pinned;
  MUST(cudaMallocHost(&pinned, n * sizeof(int)));
  MUST(cudaMemcpyAsync(pinned, dev, n * sizeof(int), Down, s));
  MUST(cudaEventRecord(e, s));
  MUST(cudaStreamWaitEvent(s, e));
  printf("%d\n", pinned[at]);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads the destination of 'cudaMemcpyAsync' before any wait
  // CHECK-MESSAGES: note: the copy to pinned memory only starts here
  finish(s);
  fetch(pinned, dev, s);
  sink = sum(pinned, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
  // CHECK-MESSAGES: note: the call does that here
  finish(s);
  for (int round = 0; round < n; ++round) {
    fetch(pinned, dev, s);
    sink += *pinned;
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
    finish(s);
  }
}

class Reader {
  int *result;
public:
  Reader() { MUST(cudaHostAlloc(&result, 4, 0)); }
  int get(const int *dev, cudaStream_t s) {
    MUST(cudaMemcpyAsync(result, dev, 4, Down, s));
    return *result;
    // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads
  }
};

void in_time(const int *dev, int n, int half, bool async, cudaStream_t s) {
  int *pinned, pageable;
  MUST(cudaMallocHost(&pinned, 2 * n * sizeof(int)));
  MUST(cudaMemcpyAsync(&pageable, dev, 4, Down, s));
  sink = pageable;

  // Another part of the buffer.
  MUST(cudaMemcpyAsync(pinned, dev, n * sizeof(int), Down, s));
  sink = pinned[n] + pinned[half * n];
  while (cudaStreamQuery(s) == cudaErrorNotReady) {}
  sink = *pinned;

  fetch(pinned, dev, s);
  if (async)
    finish(s);
  sink = *pinned;

  fetch(pinned, dev, s);
  elsewhere();
  sink = *pinned;

  fetch(pinned, dev, s);
  while (*(volatile int *)pinned == 0) {}
  sink = *pinned;

  if (async)
    fetch(pinned, dev, s);
  if (!async)
    sink = *pinned;
}

struct Waits {
  ~Waits() { (void)cudaDeviceSynchronize(); }
};
struct HoldsOne { Waits member; };
void by_destructors(const int *dev, cudaStream_t s) {
  int *pinned;
  MUST(cudaMallocHost(&pinned, 4));
  {
    HoldsOne guard;
    fetch(pinned, dev, s);
  }
  sink = *pinned;
  {
    auto guard = std::make_unique<Waits>();
    fetch(pinned, dev, s);
  }
  sink = *pinned;
  fetch(pinned, dev, s);
  Waits();
  sink = *pinned;
}

void staged(const int *from, int *dev, cudaStream_t stream, bool waits) {
  int *pinned;
  MUST(cudaMallocHost(&pinned, 64));
  for (int part = 0; part < 4; ++part) {
    pinned[0] = from[part];
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host overwrites the source of 'cudaMemcpyAsync' before any wait
    MUST(cudaMemcpyAsync(dev + 16 * part, pinned, 64, cudaMemcpyHostToDevice, stream));
  }
  MUST(cudaStreamSynchronize(stream));
  for (int part = 0; part < 4; ++part) {
    pinned[0] = from[part];
    MUST(cudaMemcpyAsync(dev + 16 * part, pinned, 64, cudaMemcpyHostToDevice, stream));
    MUST(cudaStreamSynchronize(stream));
  }
}

__global__ void fills(int *v, const int *from) { v[threadIdx.x] = from[threadIdx.x]; }
void managed() {
  int *v, *from;
  MUST(cudaMallocManaged(&v, 256));
  MUST(cudaMallocManaged(&from, 256));
  fills<<<1, 32>>>(v, from);
  sink += from[0];
  for (int i = 32; i < 64; ++i)
    sink += v[i];
  for (int i = 0; i < 32; ++i)
    sink += v[i];
  // CHECK-MESSAGES: :[[@LINE-1]]:13: warning: the host reads what the launch of 'fills' writes, before any wait
  fills<<<1, 32>>>(v, from);
  MUST(cudaDeviceSynchronize());
  sink += v[0];
}

__global__ void fillsRest(int *v) { v[1 + threadIdx.x] = v[0]; }
void sharesFirst() {
  int *v;
  MUST(cudaMallocHost(&v, 256));
  fillsRest<<<1, 32>>>(v);
  sink += v[0];
}
