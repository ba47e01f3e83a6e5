// Two streams of which neither is the default, and the special handles.
// RUN: %tidy -checks='-*,cuda-stream-mismatch' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

__global__ void update(int *n) { ++*n; }

void side(int *n, int *host, cudaEvent_t done) {
  cudaStream_t work, copy;
  cudaStreamCreate(&work);
  cudaStreamCreate(&copy);
  update<<<1, 1, 0, work>>>(n);
  cudaMemcpyAsync(host, n, 4, cudaMemcpyDeviceToHost, copy);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpyAsync' needs what another stream writes
  // CHECK: note: the other stream writes it here
  cudaDeviceSynchronize();
  update<<<1, 1, 0, work>>>(n);
  cudaEventRecord(done, work);
  cudaStreamWaitEvent(copy, done);
  cudaMemcpyAsync(host, n, 4, cudaMemcpyDeviceToHost, copy);
  cudaDeviceSynchronize();
  update<<<1, 1, 0, cudaStreamPerThread>>>(n);
  cudaMemcpyAsync(host, n, 4, cudaMemcpyDeviceToHost, copy);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpyAsync' needs what another stream writes
}

__global__ void part(int *n, int first) { n[first + threadIdx.x] = 0; }
void halves(int *n, int *host) {
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  part<<<1, 64, 0, a>>>(n, 0);
  part<<<1, 64, 0, b>>>(n, 64);
  cudaMemcpyAsync(host, n, 256, cudaMemcpyDeviceToHost, a);
}

void special(int *n) {
  cudaMemsetAsync(n, 0, 4);
  update<<<1, 1, 0, cudaStreamLegacy>>>(n);
  update<<<1, 1, 0, cudaStreamPerThread>>>(n);
}

void legacy(int *n, cudaStream_t s) {
  cudaMemsetAsync(n, 0, 4, cudaStreamLegacy);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemsetAsync' is on the default stream
  update<<<1, 1, 0, s>>>(n);
}

void clear(int *n, cudaStream_t s = 0) { cudaMemsetAsync(n, 0, 4, s); }
void defaulted(int *n, cudaStream_t s) {
  clear(n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemsetAsync' is on the default stream
  update<<<1, 1, 0, s>>>(n);
}

// Only a copy to the host waits for its end.
void copies(int *n, int *other) {
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  cudaMemcpy(n, other, 4, cudaMemcpyDeviceToDevice);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cudaMemcpy' is on the default stream
  update<<<1, 1, 0, s>>>(n);
  cudaDeviceSynchronize();
  int host;
  cudaMemcpy(&host, n, 4, cudaMemcpyDeviceToHost);
  update<<<1, 1, 0, s>>>(n);
}

struct Pipeline {
  cudaStream_t copying, computing;
  cudaEvent_t copied;
  int *data;

  void feed(const int *from) {
    cudaMemcpyAsync(data, from, 4, cudaMemcpyHostToDevice, copying);
    update<<<1, 1, 0, computing>>>(data);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the launch of 'update' needs what another stream writes
  }
  void feedInOrder(const int *from) {
    cudaMemcpyAsync(data, from, 4, cudaMemcpyHostToDevice, copying);
    cudaEventRecord(copied, copying);
    cudaStreamWaitEvent(computing, copied);
    update<<<1, 1, 0, computing>>>(data);
  }
};
