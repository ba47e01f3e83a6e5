// Texture and surface references in their usual forms. It builds with CUDA 11 as
// it is, and checks each value that it fetches.
#include <cmath>
#include <cstdio>

static int passed, failed;
#define OK(call) expect(#call, (call), cudaSuccess)
static void expect(const char *what, double value, double wanted) {
  const bool good = std::fabs(value - wanted) < 0.01;
  ++(good ? passed : failed);
  if (!good)
    std::printf("%s: %g, not %g\n", what, value, wanted);
}
static __managed__ float out[8];
static float result(int i) {
  OK(cudaDeviceSynchronize());
  return out[i];
}

typedef float real;
texture<real> line, other; // two at once
static texture<int2, 1, cudaReadModeElementType> pairs;
texture<uchar4, 2, cudaReadModeNormalizedFloat> colours;
namespace maps {
texture<float, cudaTextureType2D> wrapped(1, cudaFilterModePoint, cudaAddressModeWrap);
}
texture<float, 2> image;
texture<float, 2> pitched;
surface<void, 2> canvas;

#define FETCH(t, i) tex1Dfetch(t, i)
static __device__ double fetchDouble(texture<int2, 1> t, int i) {
  const int2 v = tex1Dfetch(t, i);
  return __hiloint2double(v.y, v.x);
}
template <class Index> __global__ void readLines(Index i) {
  out[0] = FETCH(line, i);
#ifdef ANOTHER_BUILD
  out[1] = 2 * tex1Dfetch(other, i) / 2;
#else
  out[1] = tex1Dfetch(other, i);
#endif
  out[2] = fetchDouble(pairs, i) + tex1Dfetch(pairs, 0).x;
}
__global__ void readImage(float x, float y) {
  out[0] = tex2D(image, x, y);
  out[1] = tex2Dgather(image, 1.f, 1.f).x;
}
__global__ void readOthers() {
  out[0] = tex2D(colours, 0.5f, 0.5f).y;
  out[1] = tex2D(maps::wrapped, 1.375f, 0.125f);
  out[2] = tex2D(pitched, 9.5f, 1.5f);
}
__global__ void paint() {
  surf2Dwrite(surf2Dread<float>(canvas, 0, 0) + 100, canvas, 0, 0);
}

static void bindLine(texture<real> &t, const float *values) {
  OK(cudaBindTexture(NULL, t, values, 1024 * sizeof(float)));
}
static void smooth(bool on) { image.filterMode = on ? cudaFilterModeLinear : cudaFilterModePoint; }

static cudaArray_t arrayOf(const void *values, cudaChannelFormatDesc format) {
  cudaArray_t array;
  OK(cudaMallocArray(&array, &format, 4, 4, cudaArraySurfaceLoadStore));
  OK(cudaMemcpy2DToArray(array, 0, 0, values, 16, 16, 4, cudaMemcpyHostToDevice));
  return array;
}

int main() {
  float values[2048], *memory;
  double doubles[4] = {0.5, 1.5, 2.5, 3.5}, *wide;
  for (int i = 0; i < 2048; ++i)
    values[i] = i;
  OK(cudaMalloc(&memory, sizeof values));
  OK(cudaMalloc(&wide, sizeof doubles));
  OK(cudaMemcpy(memory, values, sizeof values, cudaMemcpyHostToDevice));
  OK(cudaMemcpy(wide, doubles, sizeof doubles, cudaMemcpyHostToDevice));

  size_t offset = 1;
  bindLine(line, memory);
  OK(cudaBindTexture(&offset, other, memory + 3, 64));
  OK(cudaBindTexture(0, pairs, wide));
  readLines<<<1, 1>>>(3);
  expect("line", result(0), 3);
  expect("offset", offset, 12);
  expect("misaligned", result(1), 3);
  expect("with no size", result(2), 3.5);
  bindLine(line, memory + 1024);
  readLines<<<1, 1>>>(2);
  expect("bound again", result(0), 1026);
  expect("misaligned with no offset", cudaBindTexture(0, other, memory + 3, 64), cudaErrorInvalidValue);
  (void)cudaGetLastError();
  OK(cudaUnbindTexture(line));
  OK(cudaUnbindTexture(line));

  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
  cudaArray_t array = arrayOf(values, floats);
  OK(cudaBindTextureToArray(&image, array, &floats));
  readImage<<<1, 1>>>(9.f, 0.5f);
  expect("clamped", result(0), 3);
  expect("gathered", result(1), 4);
  smooth(true);
  if (passed) readImage<<<1, 1>>>(1.f, 0.5f);
  expect("filtered after the bind", result(0), 0.5);
  OK(cudaBindSurfaceToArray(canvas, array));
  paint<<<1, 1>>>();
  smooth(false);
  readImage<<<1, 1>>>(0.9f, 0.5f);
  expect("painted", result(0), 100);

  // The array goes while it is bound, and the settings come before the next.
  OK(cudaFreeArray(array));
  smooth(true);
  array = arrayOf(values + 16, floats);
  OK(cudaBindTextureToArray(image, array));
  readImage<<<1, 1>>>(1.f, 0.5f);
  expect("another array", result(0), 16.5);

  const uchar4 bytes[16] = {{0, 51, 0, 0}};
  OK(cudaBindTextureToArray(colours, arrayOf(bytes, colours.channelDesc)));
  OK(cudaBindTextureToArray(maps::wrapped, array, floats));
  pitched.normalized = false;
  pitched.addressMode[0] = cudaAddressModeBorder;
  OK(cudaBindTexture2D(NULL, pitched, memory, floats, 8, 4, 512));
  readOthers<<<1, 1>>>();
  expect("normalised", result(0), 0.2);
  expect("wrapped", result(1), 17);
  expect("border", result(2), 0);

  OK(cudaDeviceReset());
  OK(cudaMalloc(&memory, sizeof values));
  OK(cudaBindTexture(0, other, memory, 64));
  std::printf("%d passed, %d failed\n", passed, failed);
  return failed != 0;
}
