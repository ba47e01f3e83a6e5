// Handles of libraries, arrays of resources, and helpers that make one in a parameter.
// RUN: %tidy -checks='-*,cuda-resource-leak' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
#include <cublas_v2.h>
#include <cufft.h>
#include <vector>

__global__ void sample(cudaTextureObject_t image, float *out) { *out = tex1Dfetch<float>(image, 0); }

void transform(cufftComplex *v, int n) {
  cufftHandle plan;
  cufftPlan1d(&plan, n, CUFFT_C2C, 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'plan' is never given to 'cufftDestroy', so each run
  cufftExecC2C(plan, v, v, CUFFT_FORWARD);
}

void scale(float *v, int n, float by) {
  cublasHandle_t blas;
  cublasCreate(&blas);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'blas' is never given to 'cublasDestroy'
  cublasSscal(blas, n, &by, v, 1);
}

void tidy(float *v, int n, float by) {
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSscal(blas, n, &by, v, 1);
  cublasDestroy(blas);
}

cufftHandle planFor(int n) {
  cufftHandle plan;
  cufftPlan1d(&plan, n, CUFFT_C2C, 1);
  return plan;
}

static bool wrap(const cudaResourceDesc &what, cudaTextureObject_t &image) {
  cudaTextureDesc how = {};
  image = 0;
  return cudaCreateTextureObject(&image, &what, &how, nullptr) == cudaSuccess;
}

void project(const cudaResourceDesc &what, float *out) {
  cudaTextureObject_t image;
  if (!wrap(what, image))
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'image' is never given to 'cudaDestroyTextureObject'
    return;
  sample<<<1, 1>>>(image, out);
}

static void zeros(float **v, int n) {
  cudaMalloc((void **)v, n * sizeof(float));
  cudaMemset(*v, 0, n * sizeof(float));
}

void scratch(cudaTextureObject_t image) {
  float *lost, *freed;
  zeros(&lost, 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'lost' is never given to 'cudaFree'
  zeros(&freed, 1);
  sample<<<1, 1>>>(image, lost);
  cudaFree(freed);
}

std::vector<float *> pool;
static void pooled(float *&v) {
  cudaMalloc(&v, 4);
  pool.push_back(v);
}
static void lazily(float *&v) {
  if (!v)
    cudaMalloc(&v, 4);
}

void keeps(int rounds) {
  float *owned, *once = nullptr;
  pooled(owned);
  for (int round = 0; round < rounds; ++round)
    lazily(once);
  cudaFree(once);
}

void fanOut(cudaTextureObject_t image, float *out, int n) {
  cudaStream_t lost[4], destroyed[4], walked[4];
  std::vector<cudaEvent_t> marks(n);
  for (int i = 0; i < 4; ++i) {
    cudaStreamCreate(&lost[i]);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'lost' is never given to 'cudaStreamDestroy'
    cudaStreamCreate(&destroyed[i]);
    cudaStreamCreate(&walked[i]);
    cudaEventCreate(&marks[i]);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'marks' is never given to 'cudaEventDestroy'
    sample<<<1, 1, 0, lost[i]>>>(image, out);
    cudaEventRecord(marks[i], lost[i]);
  }
  for (int i = 0; i < 4; ++i)
    cudaStreamDestroy(destroyed[i]);
  for (cudaStream_t each : walked)
    cudaStreamDestroy(each);
}

void batch(float **onDevice) {
  float *parts[4];
  for (int i = 0; i < 4; ++i)
    cudaMalloc(&parts[i], 4);
  cudaMemcpy(onDevice, parts, sizeof parts, cudaMemcpyHostToDevice);
}

void replay(cudaStream_t stream, cudaGraphExec_t *ready) {
  cudaGraph_t graph;
  cudaStreamEndCapture(stream, &graph);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'graph' is never given to 'cudaGraphDestroy'
  cudaGraphInstantiateWithFlags(ready, graph, 0);
}

__global__ void remember(cudaTextureObject_t image, cudaTextureObject_t *table) { *table = image; }
void publish(const cudaResourceDesc &what, cudaTextureObject_t *table) {
  cudaTextureObject_t image;
  wrap(what, image);
  remember<<<1, 1>>>(image, table);
}
