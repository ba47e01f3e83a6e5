// RUN: %check_tidy %s cuda-stream-mismatch %t
// RUN: %cuda_tidy --strict --checks='-*,cuda-stream-mismatch' %s -- nvcc | FileCheck %s --check-prefix=STRICT
__global__ void fill(float *p) { p[threadIdx.x] = 1; }

void ignores(float *p, cudaStream_t stream) {
  fill<<<1, 32>>>(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the launch of 'fill' is on the default stream, though the caller gives 'stream' for the work
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: pass 'stream'
}

struct Layer {
  float *weights, *bias;
  void reset(cudaStream_t queue) {
    cudaMemsetAsync(bias, 0, 128);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: 'cudaMemsetAsync' is on the default stream, though the caller gives 'queue'
  }
  void overlap(cudaStream_t queue) {
    fill<<<1, 32, 0, queue>>>(weights);
    fill<<<1, 32>>>(bias);
    // STRICT: :[[@LINE-1]]:5: warning: the launch of 'fill' is on the default stream
    // STRICT: note: pedantic: the two streams may be meant to overlap
  }
};

void waits(float *p, cudaStream_t stream) {
  cudaStreamSynchronize(stream);
  fill<<<1, 32>>>(p);
  cudaDeviceSynchronize();
}

void orders(float *p, cudaEvent_t done, cudaStream_t stream) {
  fill<<<1, 32>>>(p);
  cudaEventRecord(done);
  cudaStreamWaitEvent(stream, done);
}

void chooses(float *p, cudaStream_t stream) {
  if (stream)
    fill<<<1, 32, 0, stream>>>(p);
  else
    fill<<<1, 32>>>(p);
}

void says_so(float *p, cudaStream_t stream) { fill<<<1, 32, 0, 0>>>(p); }
void unnamed(float *p, cudaStream_t) { fill<<<1, 32>>>(p); }

static void never_given(float *p, cudaStream_t stream = 0) { fill<<<1, 32>>>(p); }
void calls(float *p) { never_given(p); }

void times(float *p, cudaEvent_t start, cudaEvent_t stop, cudaStream_t stream) {
  cudaEventRecord(start);
  fill<<<1, 32, 0, stream>>>(p);
  cudaEventRecord(stop);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this event is recorded on the default stream, and so does not wait for the work before it
  // CHECK-MESSAGES: :[[@LINE-3]]:3: note: that work is on another stream
}

void times_after_wait(float *p, cudaEvent_t stop, cudaStream_t stream) {
  fill<<<1, 32, 0, stream>>>(p);
  cudaStreamSynchronize(stream);
  cudaEventRecord(stop);
}

void times_the_other(float *p, float *q, cudaEvent_t stop, cudaStream_t *side) {
  fill<<<1, 32>>>(q);
  fill<<<1, 32, 0, *side>>>(p);
  cudaEventRecord(stop);
}
