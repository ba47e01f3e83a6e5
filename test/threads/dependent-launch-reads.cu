// Reads in front of the wait for the kernel before.
// RUN: %cuda_tidy --checks='-*,cuda-dependent-launch' --arch=sm_90 %s -- \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

template <class... Parameters, class... Arguments> void start(void (*kernel)(Parameters...), Arguments... arguments) {
  cudaLaunchAttribute overlap;
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config = {1, 32, 0, nullptr, &overlap, 1};
  cudaLaunchKernelEx(&config, kernel, arguments...);
}

__global__ void produce(float *out) { out[threadIdx.x] = 1; }

#define CONSUMER(name)                                                                                                 \
  __global__ void name(const float *early, float *late) {                                                              \
    const float x = early[threadIdx.x];                                                                                \
    asm volatile("griddepcontrol.wait;" ::: "memory");                                                                 \
    late[threadIdx.x] *= x;                                                                                            \
  }

CONSUMER(hasty)
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the kernel may start early, and reads 'early' before its 'cudaGridDependencySynchronize' (on sm_90)
// CHECK: note: the kernel in front writes it here
CONSUMER(loads_weights)
CONSUMER(after_a_wait)
CONSUMER(after_a_swap)
CONSUMER(after_another)

struct Job {
  float *in, *out;
};
__global__ void prepare(Job job) { *job.in = 1; }
__global__ void other_field(Job job) {
  const float old = *job.out;
  cudaGridDependencySynchronize();
  *job.out = old + *job.in;
}
__global__ void same_field(Job job) {
  const float x = *job.in;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the kernel may start early, and reads 'in' before
  cudaGridDependencySynchronize();
  *job.out = x;
}

void run(float *v, float *w, float *u, Job job) {
  produce<<<1, 32>>>(v);
  start(hasty, v, w);

  produce<<<1, 32>>>(v);
  start(loads_weights, w, v);

  produce<<<1, 32>>>(v);
  cudaDeviceSynchronize();
  start(after_a_wait, v, w);

  produce<<<1, 32>>>(v);
  v = u;
  start(after_a_swap, v, w);

  produce<<<1, 32>>>(v);
  produce<<<1, 32>>>(w);
  start(after_another, v, w);

  start(prepare, job);
  start(other_field, job);
  start(prepare, job);
  start(same_field, job);
}

// The kernel in front writes another part, or nothing.
__global__ void append(float *cache, const int *length) { cache[*length * 32 + threadIdx.x] = 1; }
__global__ void reset(float *v, bool wanted) {
  if (wanted)
    v[threadIdx.x] = 0;
}
CONSUMER(old_rows)
CONSUMER(not_reset)
__global__ void second_row(const float *v, float *out) {
  const float x = v[32 + threadIdx.x];
  cudaGridDependencySynchronize();
  out[threadIdx.x] = x + v[threadIdx.x];
}
void other_parts(float *v, float *w, int *length) {
  append<<<1, 32>>>(v, length);
  start(old_rows, v, w);
  reset<<<1, 32>>>(v, false);
  start(not_reset, v, w);
  produce<<<1, 32>>>(v);
  start(second_row, v, w);
}

CONSUMER(after_a_flip)
struct Buffers {
  float *front, *back;
  void flip() { front = back; }
  void step() {
    produce<<<1, 32>>>(front);
    flip();
    start(after_a_flip, front, back);
  }
};

void start_if(bool early, void (*kernel)(const float *, float *), const float *in, float *out) {
  cudaLaunchAttribute overlap;
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = early;
  cudaLaunchConfig_t config = {1, 32, 0, nullptr, &overlap, 1};
  cudaLaunchKernelEx(&config, kernel, in, out);
}
__global__ void in_order(const float *in, float *out) { *out = *in; }
__global__ void overlaps(const float *in, float *out) { *out = *in; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the kernel may start early, and reads 'in' with no
void by_flag(float *v, float *w) {
  start_if(false, in_order, v, w);
  start_if(true, overlaps, w, v);
}
