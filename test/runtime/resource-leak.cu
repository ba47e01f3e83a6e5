// What is made, and is neither released nor handed on.
// RUN: %tidy -checks='-*,cuda-resource-leak' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
// RUN: %tidy -checks='-*,cuda-resource-leak' -config='{CheckOptions: {Strict: true}}' %s -- %cuda_flags \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__global__ void touch(float *v) { *v = 0; }
static void clear(float *v) { cudaMemset(v, 0, 4); }
static void release(float *v) { cudaFree(v); }
void keep(float *v);

static void step() {
  cudaEvent_t start;
  cudaEventCreate(&start);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'start' is never given to 'cudaEventDestroy', so each run of this code loses one more
  cudaEventRecord(start);
}

static float *handed_on() {
  float *returned, *kept, *released;
  cudaMalloc(&returned, 4);
  cudaMalloc(&kept, 4);
  cudaMalloc(&released, 4);
  keep(kept);
  release(released);
  return returned;
}

static void once() {
  float *v;
  cudaMalloc(&v, 4);
  // STRICT: :[[@LINE-1]]:{{[0-9]+}}: warning: 'v' is never given to 'cudaFree'
  touch<<<1, 1>>>(v);
}

static void anew() {
  float *v;
  for (int i = 0; i < 9; ++i)
    cudaMalloc(&v, 4);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: each iteration sets 'v' anew, and only the last is given to 'cudaFree'
  cudaFree(v);
}

__global__ void enter(float **table, float *v) { *table = v; }
static void kept_by_gpu(float **table) {
  for (int i = 0; i < 9; ++i) {
    float *v;
    cudaMalloc(&v, 4);
    enter<<<1, 1>>>(table + i, v);
  }
}

static void captured(cudaStream_t stream, cudaGraph_t *graph) {
  float *v;
  cudaMalloc(&v, 4);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  touch<<<1, 1, 0, stream>>>(v);
  cudaStreamEndCapture(stream, graph);
}

class Solver {
  float *x, *y, *scratch;

public:
  Solver() {
    cudaMalloc(&x, 4);
    cudaMalloc(&y, 4);
    cudaMalloc(&scratch, 4);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'scratch' is never given to 'cudaFree'
    // CHECK: note: 'y', which is made with it, is released here
  }
  ~Solver() {
    cudaFree(x);
    cudaFree(y);
    scratch = nullptr;
  }
};

// Another file may release these.
struct Buffers { float *in, *out; };
void fill(Buffers &b) {
  cudaMalloc(&b.in, 4);
  cudaMalloc(&b.out, 4);
}

int main() {
  for (int i = 0; i < 9; ++i) {
    step();
    handed_on();
  }
  once();
  float *a, *b;
  cudaMalloc(&a, 4);
  cudaMalloc(&b, 4);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'b' is never given to 'cudaFree'
  // CHECK: note: the function releases 'a' here
  clear(b);
  cudaFree(a);
}

bool leavesEarly(int n) {
  float *scratch;
  cudaMalloc(&scratch, 4);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: an early return skips the 'cudaFree' of 'scratch'
  if (n > 4)
    return false;
  cudaFree(scratch);
  return true;
}

bool leavesOnFailure(int n) {
  float *scratch;
  if (cudaMalloc(&scratch, 4 * n) != cudaSuccess)
    return false;
  if (n == 0)
    return true;
  if (cudaMemset(scratch, 0, 4) != cudaSuccess)
    return false;
  cudaFree(scratch);
  return true;
}

static float *fresh() {
  float *made;
  cudaMalloc(&made, 4);
  return made;
}
static float *registered() {
  float *made;
  cudaMalloc(&made, 4);
  keep(made);
  return made;
}
float *fromHelpers() {
  float *lost = fresh();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'lost' is never given to 'cudaFree'
  float *freed = fresh(), *passed = fresh(), *owned = registered();
  touch<<<1, 1>>>(lost);
  touch<<<1, 1>>>(owned);
  cudaFree(freed);
  return passed;
}

void often(int n) {
  while (leavesEarly(n) && leavesOnFailure(n))
    keep(fromHelpers());
}

bool isEmpty(int);
void batches(int n) {
  for (int i = 0; i < n; ++i) {
    float *skipped, *kept;
    cudaMalloc(&skipped, 4);
    // CHECK: :[[@LINE-1]]:5: warning: a 'continue' skips the 'cudaFree' of 'skipped'
    if (isEmpty(i))
      continue;
    // CHECK: :[[@LINE-1]]:7: note: the next iteration starts here
    if (cudaMalloc(&kept, 4) != cudaSuccess)
      continue;
    for (int j = 0; j < n; ++j) {
      if (isEmpty(j))
        continue;
      touch<<<1, 1>>>(kept);
    }
    cudaFree(skipped);
    cudaFree(kept);
  }
}

void madeNothing(const int *lengths, int n) {
  for (int i = 0; i < n; ++i) {
    float *empty;
    cudaMalloc(&empty, lengths[i]);
    if (lengths[i] == 0)
      continue;
    cudaFree(empty);
    float *failed;
    const bool isMade = cudaMalloc(&failed, 4) == cudaSuccess;
    if (!isMade)
      continue;
    cudaFree(failed);
    float *flagged;
    bool isBad = false;
    if (cudaMalloc(&flagged, 4) != cudaSuccess)
      isBad = true;
    if (isBad)
      continue;
    cudaFree(flagged);
  }
}
