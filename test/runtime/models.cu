// The user's rows say what their wrappers do, by qualified name.
// RUN: %cuda_tidy --config-file=%S/Inputs/models.yaml %s -- | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'

// DEFINE: %{bad} =
// DEFINE: %{refuse} = %cuda_tidy --config="{CheckOptions: {CudaModels: '%{bad}'}}" %s -- | FileCheck %s --check-prefix
// REDEFINE: %{bad} = take(result): allocates gpu
// RUN: %{refuse}=MEMORY
// MEMORY: option 'CudaModels': in 'take(result): allocates gpu', 'gpu' is none of device, managed, pinned, pageable
// REDEFINE: %{bad} = drop: frees device
// RUN: %{refuse}=ROLE
// ROLE: it lacks the parameter 'pointer'
// REDEFINE: %{bad} = drop frees
// RUN: %{refuse}=FORM
// FORM: write NAME(PARAMETERS): ACTION

#include <cstdlib>

namespace gpu {
template <class T> struct Pool { T *take(size_t bytes); };
void pin(void **result, size_t bytes), release(void *);
void upload(void *to, const void *from, size_t bytes), clear(void *, int, size_t);
void start(int), verify(const char *), settle();
cudaError_t checkedSync();
} // namespace gpu
void verify(const char *);

void memory(gpu::Pool<float> &pool) {
  float *device = pool.take(16), host[4];
  device[0] = 1;
  // CHECK: :[[@LINE-1]]:3: warning: the host writes device memory
  gpu::upload(device, host, 32);
  // CHECK: :[[@LINE-1]]:3: warning: 'gpu::upload' is given 32 bytes
  gpu::clear(device, 1, 16);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-memset-value]
  free(device);
  // CHECK: :[[@LINE-1]]:3: warning: 'free' frees memory that needs 'cudaFree'
  // CHECK: note: no automatic fix: the function that allocates it
  void *pinned;
  gpu::pin(&pinned, 4);
  gpu::release(pinned);
  // CHECK: :[[@LINE-1]]:3: warning: 'gpu::release' frees memory that needs 'cudaFreeHost'
}

void checked(float *v) {
  cudaMemset(v, 0, 4);
  gpu::start(1);
  gpu::verify("fill");
  gpu::checkedSync();
}

void sameNameElsewhere(float *v) {
  cudaMemset(v, 0, 4);
  // CHECK: :[[@LINE-1]]:3: warning: the status of 'cudaMemset' is dropped
  verify("fill");
}

void unchecked() {
  gpu::start(1);
  // CHECK: :[[@LINE-1]]:3: warning: nothing checks whether this launch was refused
  gpu::settle();
}
