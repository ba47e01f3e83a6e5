// RUN: %check_tidy %s cuda-atomic-arch-support %t --arch sm_11,sm_20 --no-compile --prefix TESLA
// RUN: %check_tidy %s cuda-atomic-arch-support %t --arch sm_20,sm_86 --prefix FERMI
__global__ void kernel(int *global, unsigned long long *wide) {
  __shared__ int counts[4];
  __shared__ int *pointers[4];
  pointers[0] = global;
  atomicAdd(global, 1);
  atomicAdd(pointers[0], 1);
  atomicAdd(&counts[1], 1);
  // CHECK-MESSAGES-TESLA: :[[@LINE-1]]:3: warning: atomicAdd for 'int' in shared memory needs compute capability 1.2, so it will not compile (on sm_11)
  // CHECK-MESSAGES-TESLA: :[[@LINE-2]]:3: note: no automatic fix: no fallback is correct; raise sm_11 to sm_12
  atomicMax(wide, 1ull);
  // CHECK-MESSAGES-TESLA: :[[@LINE-1]]:3: warning: atomicMax for 'unsigned long long' needs compute capability 3.2, so it will not compile (on sm_11, sm_20)
  // CHECK-MESSAGES-TESLA: :[[@LINE-2]]:3: note: no automatic fix: no fallback is correct; raise sm_11 to sm_12
  // CHECK-MESSAGES-FERMI: :[[@LINE-3]]:3: warning: atomicMax for 'unsigned long long' needs compute capability 3.2, so it will not compile (on sm_20)
  // CHECK-FIXES-FERMI: portableAtomicMax(wide, 1ull);
}
