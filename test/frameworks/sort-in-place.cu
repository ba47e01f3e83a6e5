// CUB's radix and segmented sorts need an output apart from their input.
//
// RUN: %cuda_tidy --config={} --checks='-*,cuda-restrict-alias' --arch=sm_86 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

void sort(int *keys, int *sorted, float *values, int n, void *work, size_t bytes) {
  cub::DeviceRadixSort::SortKeys(nullptr, bytes, keys, keys, n);
  cub::DeviceRadixSort::SortKeys(work, bytes, keys, sorted, n);
  cub::DeviceRadixSort::SortKeys(work, bytes, keys, keys + n, n);
  cub::DeviceScan::ExclusiveSum(work, bytes, keys, keys, n);
  cub::DeviceRadixSort::SortPairs(work, bytes, keys, sorted, values, values, n);
// CHECK: :[[@LINE-1]]:70: warning: the output is the same memory as the input, but 'DeviceRadixSort' cannot sort in place
}
struct Sorter {
  void *work = nullptr;
  size_t bytes = 0;
  void reserve(int *keys, int n) {
    cub::DeviceRadixSort::SortKeys(work, bytes, keys, keys, n);
    cudaMalloc(&work, bytes);
  }
};
