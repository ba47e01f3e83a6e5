// Declares what a release removed, so that old code parses and can be repaired.
// A part is read if the code misses one of the names in its test.

#pragma clang system_header
#ifdef __cplusplus

#if __LACKS_texture || __LACKS_surface || __LACKS_textureReference ||          \
    __LACKS_cudaBindTexture || __LACKS_cudaBindTexture2D ||                    \
    __LACKS_cudaBindTextureToArray || __LACKS_cudaUnbindTexture
#include <cuda_runtime.h>

// With it, both sides may name a variable of the type.
#ifdef __CUDA__
#define __CUDA_TIDY_BUILTIN(_Kind) __attribute__((device_builtin_##_Kind##_type))
#else
#define __CUDA_TIDY_BUILTIN(_Kind)
#endif

struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization;
};
struct surfaceReference {
  cudaChannelFormatDesc channelDesc;
};

template <class _Tp, int = 1, cudaTextureReadMode = cudaReadModeElementType>
struct __CUDA_TIDY_BUILTIN(texture) texture : textureReference {
  texture(int = 0, cudaTextureFilterMode = cudaFilterModePoint,
          cudaTextureAddressMode = cudaAddressModeClamp);
  texture(int, cudaTextureFilterMode, cudaTextureAddressMode,
          cudaChannelFormatDesc);
};
template <class _Tp, int = 1>
struct __CUDA_TIDY_BUILTIN(surface) surface : surfaceReference {
  surface(cudaChannelFormatDesc = cudaChannelFormatDesc());
};

// Each takes a reference or its address.
template <class... _Args> cudaError_t cudaBindTexture(_Args &&...);
template <class... _Args> cudaError_t cudaBindTexture2D(_Args &&...);
template <class... _Args> cudaError_t cudaBindTextureToArray(_Args &&...);
template <class... _Args>
cudaError_t cudaBindTextureToMipmappedArray(_Args &&...);
template <class... _Args> cudaError_t cudaBindSurfaceToArray(_Args &&...);
template <class... _Args> cudaError_t cudaUnbindTexture(_Args &&...);

#ifdef __CUDA__
// What a fetch returns, and what tex2Dgather does.
template <class _Tp> struct __texel;
#define __CUDA_TIDY_TEXEL(_Tp, _Vector, _Float)                                \
  template <> struct __texel<_Tp> {                                            \
    typedef _Float __normalized;                                               \
    typedef _Vector##4 __gathered;                                             \
  };
#define __CUDA_TIDY_TEXELS(_Scalar, _Vector)                                   \
  __CUDA_TIDY_TEXEL(_Scalar, _Vector, float)                                   \
  __CUDA_TIDY_TEXEL(_Vector##1, _Vector, float1)                               \
  __CUDA_TIDY_TEXEL(_Vector##2, _Vector, float2)                               \
  __CUDA_TIDY_TEXEL(_Vector##4, _Vector, float4)
__CUDA_TIDY_TEXEL(char, char, float)
__CUDA_TIDY_TEXELS(signed char, char)
__CUDA_TIDY_TEXELS(unsigned char, uchar)
__CUDA_TIDY_TEXELS(short, short)
__CUDA_TIDY_TEXELS(unsigned short, ushort)
__CUDA_TIDY_TEXELS(int, int)
__CUDA_TIDY_TEXELS(unsigned, uint)
__CUDA_TIDY_TEXELS(float, float)

#define __CUDA_TIDY_FETCH_AS(_Name, _Mode, ...)                                \
  template <class _Tp, int _Dim, class... _Args>                               \
  __device__ __VA_ARGS__ _Name(const texture<_Tp, _Dim, _Mode> &, _Args...);
#define __CUDA_TIDY_FETCH(_Name)                                               \
  __CUDA_TIDY_FETCH_AS(_Name, cudaReadModeElementType, _Tp)                    \
  __CUDA_TIDY_FETCH_AS(_Name, cudaReadModeNormalizedFloat,                     \
                       typename __texel<_Tp>::__normalized)
#define __CUDA_TIDY_ACCESSES(_Shape)                                           \
  __CUDA_TIDY_FETCH(tex##_Shape)                                               \
  __CUDA_TIDY_FETCH(tex##_Shape##Lod)                                          \
  __CUDA_TIDY_FETCH(tex##_Shape##Grad)                                         \
  template <class _Tp, int _Dim, class... _Args>                               \
  __device__ _Tp surf##_Shape##read(const surface<void, _Dim> &, _Args...);    \
  template <class _Tp, int _Dim, class... _Args>                               \
  __device__ void surf##_Shape##read(_Tp *, const surface<void, _Dim> &,       \
                                     _Args...);                                \
  template <class _Tp, int _Dim, class... _Args>                               \
  __device__ void surf##_Shape##write(_Tp, const surface<void, _Dim> &,        \
                                      _Args...);
template <class _Tp, int _Dim>
__device__ _Tp tex1Dfetch(const texture<_Tp, _Dim, cudaReadModeElementType> &,
                          int);
template <class _Tp, int _Dim>
__device__ typename __texel<_Tp>::__normalized
tex1Dfetch(const texture<_Tp, _Dim, cudaReadModeNormalizedFloat> &, int);
__CUDA_TIDY_FETCH_AS(tex2Dgather, cudaReadModeElementType,
                     typename __texel<_Tp>::__gathered)
__CUDA_TIDY_FETCH_AS(tex2Dgather, cudaReadModeNormalizedFloat, float4)
__CUDA_TIDY_ACCESSES(1D)
__CUDA_TIDY_ACCESSES(2D)
__CUDA_TIDY_ACCESSES(3D)
__CUDA_TIDY_ACCESSES(Cubemap)
__CUDA_TIDY_ACCESSES(1DLayered)
__CUDA_TIDY_ACCESSES(2DLayered)
__CUDA_TIDY_ACCESSES(CubemapLayered)
#endif
#endif

#if __LACKS_cudaMemAdvise
#include <cuda_runtime.h>
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int);
#endif

#if __LACKS_cudaMemPrefetchAsync
#include <cuda_runtime.h>
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t = 0);
#endif

#if __LACKS_cudaDeviceSynchronize
__device__ cudaError_t cudaDeviceSynchronize();
#endif

#if __LACKS_unary_function || __LACKS_binary_function
namespace thrust {
template <class _Argument, class _Result> struct unary_function {
  typedef _Argument argument_type;
  typedef _Result result_type;
};
template <class _First, class _Second, class _Result> struct binary_function {
  typedef _First first_argument_type;
  typedef _Second second_argument_type;
  typedef _Result result_type;
};
} // namespace thrust
#endif

#if __OLD_device_malloc_allocator
#include <thrust/device_malloc_allocator.h>
#include <thrust/device_vector.h>
#define device_malloc_allocator device_allocator
#endif

#if __LACKS_identity
namespace thrust {
template <class _Tp> struct identity {
  __attribute__((host, device)) const _Tp &operator()(const _Tp &) const;
};
} // namespace thrust
#endif

#if __LACKS_Sum || __LACKS_Difference || __LACKS_Division ||                   \
    __LACKS_Equality || __LACKS_Inequality || __LACKS_Max || __LACKS_Min
#include <cuda/functional>
#include <cuda/std/functional>
namespace cub {
using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Division = ::cuda::std::divides<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;
} // namespace cub
#endif

#if __LACKS_CountingInputIterator || __LACKS_ConstantInputIterator ||          \
    __LACKS_TransformInputIterator
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
namespace cub {
template <class _Tp, class = long>
using CountingInputIterator = ::thrust::counting_iterator<_Tp>;
template <class _Tp, class = long>
using ConstantInputIterator = ::thrust::constant_iterator<_Tp>;
template <class _Tp, class _Fn, class _It, class = long>
using TransformInputIterator = ::thrust::transform_iterator<_Fn, _It, _Tp, _Tp>;
} // namespace cub
#endif

#if __LACKS_LaneId || __LACKS_WarpId || __LACKS_LaneMaskLt ||                  \
    __LACKS_LaneMaskLe || __LACKS_LaneMaskGt || __LACKS_LaneMaskGe
namespace cub {
__device__ unsigned LaneId(), WarpId(), LaneMaskLt(), LaneMaskLe(),
    LaneMaskGt(), LaneMaskGe();
} // namespace cub
#endif

#if __LACKS_DeprecatedTypeProperties
// What PyTorch's dispatch macros call.
namespace detail {
template <class _Tp>
auto scalar_type(const _Tp &__type) -> decltype(__type.scalarType());
} // namespace detail
#endif

#endif
