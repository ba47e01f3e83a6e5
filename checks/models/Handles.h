// The functions that make and destroy streams and events.

#ifndef CUDA_TIDY_MODELS_HANDLES_H
#define CUDA_TIDY_MODELS_HANDLES_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSwitch.h"

namespace cuda_tidy {

/// The function that destroys what \p Name puts in its first parameter; empty
/// if it makes no stream or event.
inline llvm::StringRef destroyerFor(llvm::StringRef Name) {
  return llvm::StringSwitch<llvm::StringRef>(Name)
      .Cases({"cudaStreamCreate", "cudaStreamCreateWithFlags",
              "cudaStreamCreateWithPriority"},
             "cudaStreamDestroy")
      .Cases({"cudaEventCreate", "cudaEventCreateWithFlags"},
             "cudaEventDestroy")
      .Cases({"cuStreamCreate", "cuStreamCreateWithPriority"},
             "cuStreamDestroy")
      .Case("cuEventCreate", "cuEventDestroy")
      .Default("");
}

/// Whether \p Name destroys the handle in its one parameter.
inline bool destroysHandle(llvm::StringRef Name) {
  return llvm::is_contained(
      {"cudaStreamDestroy", "cudaEventDestroy", "cuStreamDestroy",
       "cuEventDestroy", "cudaGraphDestroy", "cudaGraphExecDestroy",
       "cudaDestroyTextureObject", "cudaDestroySurfaceObject", "cublasDestroy",
       "cufftDestroy", "curandDestroyGenerator", "cusparseDestroy"},
      Name);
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
