// Stock checks find nothing in what cuda-tidy itself puts before a file.
// RUN: %cuda_tidy --config='{Checks: "bugprone-*,cert-*"}' --arch=75,90a %s -- -rdc=true | count 0
// RUN: %cuda_tidy --config='{Checks: "-*,-cuda-*,modernize-use-trailing-return-type"}' --system-headers %s -- > %t
// RUN: grep -q cuda_runtime_api.h %t
// RUN: not grep -E '^[^ ]*(__cuda_tidy|__clang_cuda)[^ ]* warning:' %t

__global__ void k(float *v) { v[0] = 1; }
