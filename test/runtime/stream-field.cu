// RUN: %check_tidy %s cuda-stream-mismatch %t
struct Context { cudaStream_t own, given; float *data; };
__global__ void fill(float *p) { p[threadIdx.x] = 1; }
void start(Context *c) { cudaStreamCreate(&c->own); }

// The default stream waits for one from cudaStreamCreate.
void onOwn(Context *c, float *out) {
  fill<<<1, 32, 0, c->own>>>(c->data);
  cudaMemcpy(out, c->data, 128, cudaMemcpyDeviceToHost);
}
void onGiven(Context *c, float *out) {
  fill<<<1, 32, 0, c->given>>>(c->data);
  cudaMemcpy(out, c->data, 128, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning:
}
