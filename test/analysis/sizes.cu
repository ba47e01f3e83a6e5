// Each `size` shows a term, and what is known of it as a size.
// RUN: %llvm_bin/clang-tidy -load=%thread_facts -checks='-*,test-thread-facts' %s -- %cuda_flags \
// RUN:   | grep warning: | FileCheck %s

#include <algorithm>
#include <cmath>

template <class T> void size(T);

static unsigned blocksFor(unsigned n, unsigned width) {
  if (n % width == 0)
    return n / width;
  return n / width + 1;
}

void terms(unsigned n, int m, unsigned char small) {
  const int threads = 256;
  int padded = (m + 31) & ~31;
  size(threads * 2); // CHECK: :[[@LINE]]:3: warning: 512 is 512;
  size(small * 4); // CHECK: :[[@LINE]]:3: warning: (small * 4) is 0 to 1020 by 4;
  size(padded); // CHECK: :[[@LINE]]:3: warning: ((m + 31) & -32) is 0 to 2147483647 by 32 if sizes fit;
  size(std::min(n, 80u)); // CHECK: :[[@LINE]]:3: warning: (n min 80) is 0 to 80;
  size(n > 80 ? 80 : n); // CHECK: :[[@LINE]]:3: warning: ((80 < n) ? 80 : n) is 0 to 80;
  size(blocksFor(n, threads)); // CHECK: :[[@LINE]]:3: warning: blocksFor() is 0 to 16777216;
  size(int(ceil(small / 16.0))); // CHECK: :[[@LINE]]:3: warning: ((small + 15) / 16) is 0 to 16 if reals are exact;
  if (n > 1000)
    return;
  size(n + 1); // CHECK: :[[@LINE]]:3: warning: (n + 1) is 1 to 1001;
}

static void helper(int count) {
  size(count); // CHECK: :[[@LINE]]:3: warning: count is 64 to 192 by 64 if all callers are in sight;
}
void callers() { helper(64), helper(192); }

void written(int blocks, const cudaDeviceProp &device) {
  if (blocks > 4096)
    blocks = 4096;
  size(blocks); // CHECK: :[[@LINE]]:3: warning: blocks is 0 to 4096 if sizes fit;
  size(device.multiProcessorCount * 4); // CHECK: :[[@LINE]]:3: warning: (? * 4) is 0 to 4096 by 4 if GPUs stay alike;
}
