// Memory and handles that a destructor or a helper has released.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-use-after-free' --arch=sm_86 %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
__global__ void clear(float *v) { v[threadIdx.x] = 0; }
class Buffer {
  float *data = nullptr;
public:
  explicit Buffer(size_t bytes) { cudaMalloc(&data, bytes); }
  ~Buffer() { cudaFree(data); }
  float *get() const { return data; }
  float *release() { float *old = data; data = nullptr; return old; }
};
class View {
  float *data;
public:
  View() { cudaMalloc(&data, 128); }
  float *get() const { return data; }
};
void afterBlock() {
  float *kept, *taken, *unowned;
  {
    Buffer first(128);
    Buffer second(128);
    View third;
    kept = first.get(), taken = second.release(), unowned = third.get();
    clear<<<1, 32>>>(kept);
  }
  clear<<<1, 32>>>(kept);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} uses the elements of 'first' after the end of its block
  clear<<<1, 32>>>(taken);
  clear<<<1, 32>>>(unowned);
}

struct Session { cudaStream_t stream, other; };
void close(Session *s) { cudaStreamDestroy(s->stream); }
void reopen(Session *s) { cudaStreamDestroy(s->stream), cudaStreamCreate(&s->stream); }
void closeIf(Session *s, bool isDone) { if (isDone) cudaStreamDestroy(s->stream); }
void drop(cudaEvent_t event) { cudaEventDestroy(event); }
void closed(Session *s, cudaEvent_t done) {
  close(s);
  cudaStreamSynchronize(s->other);
  cudaStreamSynchronize(s->stream);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'stream' is used after it is destroyed
  drop(done);
  cudaEventSynchronize(done);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'done' is used after it is destroyed
}
void stillOpen(Session *s, bool isDone) {
  reopen(s);
  cudaStreamSynchronize(s->stream);
  closeIf(s, isDone);
  cudaStreamSynchronize(s->stream);
}
void replace(Session *s, const Session *next) { cudaStreamDestroy(s->stream), *s = *next; }
struct Builder {
  float *result, *scratch;
  Builder() { cudaMalloc(&result, 128), cudaMalloc(&scratch, 128); }
  ~Builder() { cudaFree(scratch); }
  float *get() const { return result; }
};
void handedOn(Session *s, const Session *next) {
  replace(s, next);
  cudaStreamSynchronize(s->stream);
  float *result;
  { Builder b; result = b.get(); }
  clear<<<1, 32>>>(result);
}
struct Scratch {
  float *data;
  void grow(size_t bytes) { cudaFree(data), cudaMalloc(&data, bytes); }
};
void acrossGrowth(Scratch &s) {
  s.grow(64);
  float *old = s.data;
  s.grow(128);
  clear<<<1, 32>>>(s.data);
  clear<<<1, 32>>>(old);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} uses memory that has been freed
}
