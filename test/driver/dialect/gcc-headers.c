// Of GCC's own headers, only those that clang lacks are used.
// RUN: %cuda_tidy --config={} %s -- cc -std=gnu11 2>&1 | FileCheck %s
// CHECK: 1 file analysed, 0 not analysed
#include <omp.h>
#include <stdatomic.h>

int count(atomic_int *n) { return atomic_fetch_add(n, omp_get_thread_num()); }
