#include "portability/removed-api/ObjectHelpers.h"

namespace cuda_tidy {

// The object lies in a __constant__ variable, so no kernel needs a parameter
// for it. Like a reference, that exists once for each device.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> HelperSources[] = {
    {TextureClass,
     R"(// The settings of a texture, and the variable in which kernels find its object.
struct PortableTexture : cudaTextureDesc {
  PortableTexture(const cudaTextureObject_t &object, cudaChannelFormatDesc format,
                  cudaTextureReadMode read, int normalized = 0,
                  cudaTextureFilterMode filter = cudaFilterModePoint,
                  cudaTextureAddressMode address = cudaAddressModeClamp)
      : cudaTextureDesc(), channelDesc(format), symbol(&object), applied(), appliedOn(0) {
    readMode = read;
    normalizedCoords = normalized;
    filterMode = filter;
    addressMode[0] = addressMode[1] = addressMode[2] = address;
  }
  // Replaces the object. It waits, as running kernels may use the old one.
  cudaError_t bind(const cudaResourceDesc *resource) {
    cudaTextureObject_t before = 0, after = 0;
    cudaError_t status = cudaDeviceSynchronize();
    if (!status) status = cudaGetDevice(&appliedOn);
    if (!status) status = cudaMemcpyFromSymbol(&before, symbol, sizeof before);
    if (!status && resource) status = cudaCreateTextureObject(&after, resource, this, NULL);
    if (!status) status = cudaMemcpyToSymbol(symbol, &after, sizeof after);
    if (!status) status = cudaDeviceSynchronize();
    if (!status && before) status = cudaDestroyTextureObject(before);
    applied = *this;
    return status;
  }
  // An object starts at an aligned address; *offset is how far before `memory`.
  static cudaError_t align(size_t *offset, const void *memory, size_t &shift, int &device) {
    int alignment = 1;
    cudaError_t status = cudaGetDevice(&device);
    if (!status) status = cudaDeviceGetAttribute(&alignment, cudaDevAttrTextureAlignment, device);
    shift = (size_t)memory % alignment;
    if (offset) *offset = shift;
    return !status && shift && !offset ? cudaErrorInvalidValue : status;
  }
  cudaChannelFormatDesc channelDesc;
  const void *symbol;
  cudaTextureDesc applied;
  int appliedOn;
};
)"},
    {"portableBindTexture",
     R"(inline cudaError_t portableBindTexture(size_t *offset, PortableTexture &texture,
    const void *memory, const cudaChannelFormatDesc &format, size_t bytes = 0xffffffffu) {
  size_t shift = 0;
  int device = 0, texels = 0;
  cudaError_t status = PortableTexture::align(offset, memory, shift, device);
  if (!status) status = cudaDeviceGetAttribute(&texels, cudaDevAttrMaxTexture1DLinearWidth, device);
  const size_t most = (size_t)texels * ((format.x + format.y + format.z + format.w) / 8);
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = (char *)memory - shift;
  resource.res.linear.desc = format;
  resource.res.linear.sizeInBytes = bytes == 0xffffffffu ? most : bytes + shift;
  return status ? status : texture.bind(memory && bytes ? &resource : NULL);
}
inline cudaError_t portableBindTexture(size_t *offset, PortableTexture &texture,
    const void *memory, size_t bytes = 0xffffffffu) {
  return portableBindTexture(offset, texture, memory, texture.channelDesc, bytes);
}
)"},
    {"portableBindTexture2D",
     R"(inline cudaError_t portableBindTexture2D(size_t *offset, PortableTexture &texture,
    const void *memory, const cudaChannelFormatDesc &format, size_t columns, size_t rows, size_t pitch) {
  size_t shift = 0;
  int device = 0;
  const cudaError_t status = PortableTexture::align(offset, memory, shift, device);
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D.devPtr = (char *)memory - shift;
  resource.res.pitch2D.desc = format;
  resource.res.pitch2D.width = columns + (shift ? shift * 8 / (format.x + format.y + format.z + format.w) : 0);
  resource.res.pitch2D.height = rows;
  resource.res.pitch2D.pitchInBytes = pitch;
  return status ? status : texture.bind(&resource);
}
inline cudaError_t portableBindTexture2D(size_t *offset, PortableTexture &texture,
    const void *memory, size_t columns, size_t rows, size_t pitch) {
  return portableBindTexture2D(offset, texture, memory, texture.channelDesc, columns, rows, pitch);
}
)"},
    {"portableBindTextureToArray",
     R"(// The array knows its own format.
inline cudaError_t portableBindTextureToArray(PortableTexture &texture,
    cudaArray_const_t array, const cudaChannelFormatDesc & = cudaChannelFormatDesc()) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = const_cast<cudaArray_t>(array);
  return texture.bind(&resource);
}
)"},
    {"portableBindTextureToMipmappedArray",
     R"(// The array knows its own format.
inline cudaError_t portableBindTextureToMipmappedArray(PortableTexture &texture,
    cudaMipmappedArray_const_t array, const cudaChannelFormatDesc & = cudaChannelFormatDesc()) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeMipmappedArray;
  resource.res.mipmap.mipmap = const_cast<cudaMipmappedArray_t>(array);
  return texture.bind(&resource);
}
)"},
    {"portableUnbindTexture",
     R"(inline cudaError_t portableUnbindTexture(PortableTexture &texture) {
  return texture.bind(NULL);
}
)"},
    {RefreshFunction,
     R"(#include <string.h>
// An object keeps the settings that it was made with, so new ones need another.
// A failure stays the last error, as that of the launch after it does.
inline void portableRefreshTexture(PortableTexture &texture) {
  int device = 0;
  cudaTextureObject_t object = 0;
  cudaResourceDesc resource;
  if (cudaGetDevice(&device) == cudaSuccess &&
      (device != texture.appliedOn ||
       memcmp(&texture.applied, static_cast<cudaTextureDesc *>(&texture), sizeof texture.applied)) &&
      cudaMemcpyFromSymbol(&object, texture.symbol, sizeof object) == cudaSuccess && object &&
      cudaGetTextureObjectResourceDesc(&resource, object) == cudaSuccess)
    (void)texture.bind(&resource);
}
)"},
    {SurfaceClass,
     R"(// The variable in which kernels find the object of a surface.
struct PortableSurface {
  explicit PortableSurface(const cudaSurfaceObject_t &object) : channelDesc(), symbol(&object) {}
  cudaChannelFormatDesc channelDesc;
  const void *symbol;
};
)"},
    {"portableBindSurfaceToArray",
     R"(// Replaces the object. It waits, as running kernels may use the old one.
inline cudaError_t portableBindSurfaceToArray(const PortableSurface &surface,
    cudaArray_const_t array, const cudaChannelFormatDesc & = cudaChannelFormatDesc()) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = const_cast<cudaArray_t>(array);
  cudaSurfaceObject_t before = 0, after = 0;
  cudaError_t status = cudaDeviceSynchronize();
  if (!status) status = cudaMemcpyFromSymbol(&before, surface.symbol, sizeof before);
  if (!status) status = cudaCreateSurfaceObject(&after, &resource);
  if (!status) status = cudaMemcpyToSymbol(surface.symbol, &after, sizeof after);
  if (!status) status = cudaDeviceSynchronize();
  if (!status && before) status = cudaDestroySurfaceObject(before);
  return status;
}
)"}};

std::vector<PortableHelper> objectHelpers(llvm::ArrayRef<std::string> Names) {
  std::vector<PortableHelper> Found;
  for (const auto &[Name, Source] : HelperSources)
    if (llvm::is_contained(Names, Name))
      Found.push_back({Name.str(), Source.str()});
  return Found;
}

} // namespace cuda_tidy
