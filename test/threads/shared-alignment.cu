// RUN: %check_tidy %s cuda-shared-alignment %t
#include <cstdint>

__global__ void twoTypes(float *v) {
  __shared__ unsigned char raw[256];
  // CHECK-FIXES: __shared__ __align__(16) unsigned char raw[256];
  unsigned char *rest = raw + 128;
  v[0] = ((float *)&raw[64])[threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: shared byte array 'raw' is used as a wider type, without its alignment
  v[1] = reinterpret_cast<float4 *>(rest)->x;
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: shared byte array 'raw'
}

template <class T> __global__ void generic(T *v) {
  __shared__ uint8_t bytes[64];
  // CHECK-FIXES: __shared__ __align__(8) uint8_t bytes[64];
  v[0] = *static_cast<T *>(static_cast<void *>(bytes));
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: shared byte array 'bytes'
}
template __global__ void generic(short *);
template __global__ void generic(double *);

__global__ void tooLittle(double *v) {
  __shared__ __align__(4) char raw[64];
  v[0] = *reinterpret_cast<double *>(raw);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: shared byte array 'raw'
  // CHECK-MESSAGES: note: no automatic fix: it is declared with another alignment
}

__global__ void sound(double *v, char *global) {
  __shared__ __align__(8) char aligned[64];
  __shared__ char text[64];
  __shared__ double wide[8];
  extern __shared__ char dynamic[];
  v[0] = *reinterpret_cast<double *>(aligned) + *reinterpret_cast<int8_t *>(text) +
         *reinterpret_cast<char *>(wide) + reinterpret_cast<double2 *>(dynamic)->x +
         *reinterpret_cast<double *>(global);
}

struct alignas(128) Tile { float values[32]; };
__global__ void only_dynamic(float *v) {
  extern __shared__ char dynamic[];
  *v = reinterpret_cast<Tile *>(dynamic)->values[0];
}
__global__ void after_static(float *v) {
  __shared__ float first;
  extern __shared__ char dynamic[];
  *v = first + reinterpret_cast<Tile *>(dynamic)->values[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:16: warning: shared byte array 'dynamic'
}
