// RUN: %check_tidy %s cuda-unchecked-launch %t
#include <cstdlib>
#define CHECK(call) do { if ((call) != cudaSuccess) abort(); } while (0)
__global__ void fill(int n) {}
static void any(int n) {
  fill<<<(n + 255) / 256, 256>>>(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: nothing checks whether this launch was refused
  // CHECK-MESSAGES: note: no automatic fix: a caller asks for an empty grid
  CHECK(cudaDeviceSynchronize());
}
static void some(int n) {
  if (n == 0)
    return;
  fill<<<(n + 255) / 256, 256>>>(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: nothing checks whether this launch was refused
  // CHECK-FIXES: CHECK(cudaGetLastError());
}
static void first() { any(0); }
int main() { some(0); }
