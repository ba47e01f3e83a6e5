// An event orders only the work before its record, and a constant may name the default stream.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-stream-mismatch' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
__global__ void fill(int *v) { v[threadIdx.x] = 1; }
void early(int *v, int *host, cudaEvent_t ready) {
  cudaStream_t work, copies;
  cudaStreamCreate(&work), cudaStreamCreate(&copies);
  cudaEventRecord(ready, work);
  fill<<<1, 32, 0, work>>>(v);
  cudaStreamWaitEvent(copies, ready);
  cudaMemcpyAsync(host, v, 128, cudaMemcpyDeviceToHost, copies);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpyAsync' needs what another stream writes
}
void again(int *v, int *host, cudaEvent_t ready) {
  cudaStream_t work, copies;
  cudaStreamCreate(&work), cudaStreamCreate(&copies);
  cudaEventRecord(ready, work);
  fill<<<1, 32, 0, work>>>(v);
  cudaEventRecord(ready, work);
  cudaStreamWaitEvent(copies, ready);
  cudaMemcpyAsync(host, v, 128, cudaMemcpyDeviceToHost, copies);
}

static const cudaStream_t Chores = cudaStreamLegacy;
void named(int *v) {
  cudaStream_t work;
  cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking);
  cudaMemsetAsync(v, 0, 128, Chores);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemsetAsync'
  fill<<<1, 32, 0, work>>>(v);
}
void inArray(int *v, int *host) {
  cudaStream_t streams[2];
  for (int i = 0; i < 2; ++i) cudaStreamCreate(&streams[i]);
  fill<<<1, 32, 0, streams[0]>>>(v);
  cudaMemcpyAsync(host, v, 128, cudaMemcpyDeviceToHost, streams[0]);
  cudaMemcpyAsync(host, v, 128, cudaMemcpyDeviceToHost, streams[1]);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpyAsync' needs what another stream writes
}
void oneTwice(int *v, int *host) {
  cudaStream_t streams[2];
  cudaStreamCreate(&streams[0]);
  streams[1] = streams[0];
  fill<<<1, 32, 0, streams[0]>>>(v);
  cudaMemcpyAsync(host, v, 128, cudaMemcpyDeviceToHost, streams[1]);
}
__global__ void read(const int *v, int *to) { to[threadIdx.x] = v[threadIdx.x]; }
void neverJoined(int *v, int *to, cudaStream_t given) {
  cudaStream_t side;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  fill<<<1, 32, 0, side>>>(v);
  read<<<1, 32, 0, given>>>(v, to);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'read' needs what another stream writes
}
struct Lanes { cudaStream_t copies, work; };
void ofOneObject(Lanes &l, int *v, int *to) {
  fill<<<1, 32, 0, l.copies>>>(v);
  read<<<1, 32, 0, l.work>>>(v, to);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the launch of 'read' needs what another stream writes
}
void ofTwoObjects(Lanes &a, Lanes &b, int *v, int *to) {
  fill<<<1, 32, 0, a.work>>>(v);
  read<<<1, 32, 0, b.work>>>(v, to);
}
