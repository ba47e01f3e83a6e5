// A member's initializer that does not compile has no type. The error is
// reported, and a kernel that runs the constructor crashes nothing.
// RUN: not %cuda_tidy %s -- 2>&1 | FileCheck %s --implicit-check-not=crashed

struct Particle {
  float2 place;
  __device__ Particle(int i) : place(undeclared(i)) {}
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}undeclared
};
__global__ void move(float *out) {
  const Particle p(1);
  __syncthreads();
  out[0] = p.place.x;
}
