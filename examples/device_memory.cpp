// Lists each GPU's memory. Built with Visual Studio 2013, it prints "zu MiB".
#include <cstdio>
#include <cuda_runtime_api.h>

int main() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess)
    return 1;
  for (int i = 0; i < devices; ++i) {
    cudaDeviceProp properties;
    if (cudaGetDeviceProperties(&properties, i) != cudaSuccess)
      return 1;
    std::printf("%s: %zu MiB\n", properties.name,
                properties.totalGlobalMem >> 20);
  }
}
