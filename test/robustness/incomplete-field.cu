// A header that is missing leaves a field with an incomplete type. The error is
// reported, and the destructor of its class crashes nothing.
// RUN: not %cuda_tidy %s -- 2>&1 | FileCheck %s --implicit-check-not=crashed

struct Unknown;
struct Holder {
  float *memory;
  Unknown parts[2];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}incomplete
  ~Holder() { cudaFree(memory); }
};
