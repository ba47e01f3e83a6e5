// A type that is not declared is no `int`, whatever clang recovers with.
// RUN: not %cuda_tidy %s -- %nvcc 2>&1 | FileCheck %s --implicit-check-not=collides
// CHECK: unknown type name 'word'

__device__ static word atomicExch(word *to, word value) { return value; }
