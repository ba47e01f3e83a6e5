// The functions that make and destroy streams, events and other handles.

#ifndef CUDA_TIDY_MODELS_HANDLES_H
#define CUDA_TIDY_MODELS_HANDLES_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace cuda_tidy {

struct HandleMaker {
  llvm::StringRef Name, Destroyer;
  /// The parameter that gets the handle.
  unsigned Result = 0;
  /// Whether its library works on a stream that the handle holds.
  bool HasStream = false;
};

inline constexpr HandleMaker HandleMakers[] = {
    {"cudaStreamCreate", "cudaStreamDestroy"},
    {"cudaStreamCreateWithFlags", "cudaStreamDestroy"},
    {"cudaStreamCreateWithPriority", "cudaStreamDestroy"},
    {"cudaEventCreate", "cudaEventDestroy"},
    {"cudaEventCreateWithFlags", "cudaEventDestroy"},
    {"cuStreamCreate", "cuStreamDestroy"},
    {"cuStreamCreateWithPriority", "cuStreamDestroy"},
    {"cuEventCreate", "cuEventDestroy"},
    {"cudaGraphCreate", "cudaGraphDestroy"},
    {"cudaStreamEndCapture", "cudaGraphDestroy", 1},
    {"cudaGraphInstantiate", "cudaGraphExecDestroy"},
    {"cudaGraphInstantiateWithFlags", "cudaGraphExecDestroy"},
    {"cudaCreateTextureObject", "cudaDestroyTextureObject"},
    {"cudaCreateSurfaceObject", "cudaDestroySurfaceObject"},
    {"cublasCreate", "cublasDestroy", 0, true},
    {"cublasLtCreate", "cublasLtDestroy"},
    {"cufftCreate", "cufftDestroy", 0, true},
    {"cufftPlan1d", "cufftDestroy", 0, true},
    {"cufftPlan2d", "cufftDestroy", 0, true},
    {"cufftPlan3d", "cufftDestroy", 0, true},
    {"cufftPlanMany", "cufftDestroy", 0, true},
    {"curandCreateGenerator", "curandDestroyGenerator", 0, true},
    {"cusolverDnCreate", "cusolverDnDestroy", 0, true},
    {"cusparseCreate", "cusparseDestroy", 0, true},
    {"cusparseCreateCoo", "cusparseDestroySpMat"},
    {"cusparseCreateCsc", "cusparseDestroySpMat"},
    {"cusparseCreateCsr", "cusparseDestroySpMat"},
    {"cusparseCreateDnMat", "cusparseDestroyDnMat"},
    {"cusparseCreateDnVec", "cusparseDestroyDnVec"},
};

/// With no Destroyer if \p Name makes no handle.
inline HandleMaker handleMakerNamed(llvm::StringRef Name) {
  for (const HandleMaker &Maker : HandleMakers)
    if (Maker.Name == Name)
      return Maker;
  return {};
}

/// Whether \p Name destroys the handle in its one parameter.
inline bool destroysHandle(llvm::StringRef Name) {
  return llvm::any_of(HandleMakers, [&](const HandleMaker &Maker) {
    return Maker.Destroyer == Name;
  });
}

inline bool beginsCapture(llvm::StringRef Name) {
  return Name == "cudaStreamBeginCapture" || Name == "cuStreamBeginCapture";
}

/// Whether \p Name may allocate again at an address that was freed, as a graph
/// with a node for the allocation does.
inline bool mayReallocate(llvm::StringRef Name) {
  return Name == "cudaGraphLaunch" || Name == "cuGraphLaunch";
}

/// Whether \p Name releases all that a program holds on a device.
inline bool releasesEverything(llvm::StringRef Name) {
  return Name == "cudaDeviceReset" || Name == "cudaThreadExit" ||
         Name == "cuCtxDestroy";
}

} // namespace cuda_tidy

#endif
