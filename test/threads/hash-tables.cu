// A slot of a table that all threads probe is taken with an atomic.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-global-memory-race' --arch=sm_86 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:

#define ITEM (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void insert(int *table, const int *keys, int size) {
  for (int slot = keys[ITEM] * 2654435761u % size;; slot = (slot + 1) % size)
    if (table[slot] == -1) {
      table[slot] = keys[ITEM];
      // CHECK: :[[@LINE-1]]:{{.*}} warning: several threads update one element of 'table' without an atomic
      return;
    }
}
__global__ void skipTaken(int *table, const int *keys, int mask) {
  int slot = keys[ITEM] & mask;
  while (table[slot] != -1) slot = (slot + 1) & mask;
  table[slot] = keys[ITEM];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: several threads update one element of 'table' without an atomic
}
__global__ void erase(int *table, const int *keys, int size) {
  for (int slot = keys[ITEM] % size; table[slot] != -1; slot = (slot + 1) % size)
    if (table[slot] == keys[ITEM]) table[slot] = -2;
}
__global__ void ownTable(int *tables, const int *keys, int size) {
  int *table = tables + ITEM * size, slot = keys[ITEM] % size;
  while (table[slot] != -1) slot = (slot + 1) % size;
  table[slot] = keys[ITEM];
}
__global__ void ring(int *slots, int head, int n, int size) {
  for (int i = ITEM; i < n; i += gridDim.x * blockDim.x)
    if (slots[(head + i) % size] == 0) slots[(head + i) % size] = i + 1;
}
void run(int *table, const int *keys, int n, int size) {
  insert<<<8, 256>>>(table, keys, size);
  skipTaken<<<8, 256>>>(table, keys, size - 1);
  erase<<<8, 256>>>(table, keys, size);
  ownTable<<<8, 256>>>(table, keys, size);
  ring<<<8, 256>>>(table, 3, n, size);
}
