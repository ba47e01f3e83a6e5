// A header that is missing leaves a field with an incomplete type. The error is
// reported, and the destructor of its class crashes nothing.
// RUN: not %cuda_tidy %s -- 2>&1 | FileCheck %s --implicit-check-not=crashed

struct Unknown;
struct Holder {
  float *memory;
  Unknown part;
  // CHECK: :[[@LINE-1]]:11: error: field has incomplete type
  ~Holder() { cudaFree(memory); }
};
