// Look-ups in the table of PyTorch, CUB and Thrust.

#ifndef CUDA_TIDY_MODELS_FRAMEWORKS_H
#define CUDA_TIDY_MODELS_FRAMEWORKS_H

#include "llvm/ADT/StringRef.h"

namespace cuda_tidy {

enum class Framework : uint8_t {
  None,
  TorchNamespace,

  TensorClass,
  /// Stands for the tensor that it is made from.
  TensorHolder,
  /// Returns the address of a tensor's first element.
  Data,
  MakesAccessor,
  AccessorClass,
  AccessorSize,
  AccessorStride,
  /// Returns memory that dies with its object.
  OwnedPointer,
  // These three stay the same until the tensor is resized.
  /// Of all elements.
  Count,
  Extent,
  Rank,
  Shape,
  Resizes,
  /// Whether 32 bits can index a tensor.
  TestsCount,
  /// Only reads what a tensor says of itself.
  Describes,

  Stride,
  Strides,
  TestsDensity,
  MemoryFormat,
  // The rows from here to Pins return a tensor.
  /// Returns the tensor itself if that is dense, and else a dense copy.
  MakesDense,
  Creates,
  CreatesZeros,
  CreatesUnset,
  /// Creates a tensor whose dimensions lie in the order of another's.
  CreatesLike,
  CreatesZerosLike,
  CreatesUnsetLike,
  /// Returns the tensor itself, or a copy whose dimensions lie alike.
  Converts,
  ToHost,
  ToDevice,
  // These four return a view of the same data.
  /// A dense tensor stays dense.
  Reshapes,
  /// A dense tensor stays dense if the first dimension is cut.
  Slices,
  /// The view repeats or skips elements, so a copy of it is dense.
  Spreads,
  Permutes,
  Computes,
  Pins,
  /// Computes in place.
  Updates,

  /// A type whose values may name a device.
  Placement,
  /// Sets another option of a new tensor than its device.
  KeepsDevice,
  DeviceOf,
  TestsForCuda,
  TestsForHost,
  RequiresCuda,
  CudaDevice,
  CpuDevice,

  GuardClass,
  /// Takes only a GPU.
  CudaGuardClass,
  /// Sets the current stream, and its device.
  StreamGuardClass,
  SetsDevice,
  CurrentDevice,
  CountsDevices,
  ThreadsOfSm,
  AutogradFunction,
  /// Runs a copy of a model on each device, with that device set.
  Replicates,

  StreamClass,
  CurrentStream,
  DefaultStream,
  PoolStream,
  SetsStream,
  OrdersStreams,
  Waits,
  ChecksStatus,

  LaunchesByAddress,
  LaunchesByConfig,
  AtomicSum,
  Atomic,

  BlockCollective,
  WarpCollective,
  /// Only the first thread gets the result.
  Reduces,
  DeviceAlgorithm,
  /// A class whose algorithms cannot work in place.
  SortsApart,
  /// If it is null, the algorithm only says how much it needs.
  Storage,
  Input,
  /// How many threads have a value to give.
  ValidCount,
  BlockSide,
  WarpWidth,

  /// Runs where its first argument, or else its iterators, say.
  PolicyAlgorithm,
  DevicePolicy,
  UnwaitingPolicy,
  DevicePolicyClass,
  HostPolicy,
  OnStream,
  VectorClass,
  DevicePointerClass,
  WrapsPointer,
  UnwrapsPointer
};

inline bool createsDense(Framework Does) {
  return Framework::Creates <= Does && Does <= Framework::CreatesUnset;
}
inline bool givesData(Framework Does) {
  return Does == Framework::Data || Does == Framework::MakesAccessor;
}

inline bool createsLike(Framework Does) {
  return Framework::CreatesLike <= Does && Does <= Framework::CreatesUnsetLike;
}
inline bool createsZeros(Framework Does) {
  return Does == Framework::CreatesZeros || Does == Framework::CreatesZerosLike;
}
inline bool createsUnset(Framework Does) {
  return Does == Framework::CreatesUnset || Does == Framework::CreatesUnsetLike;
}

inline bool isGuardClass(Framework Is) {
  return Framework::GuardClass <= Is && Is <= Framework::StreamGuardClass;
}

inline bool isCollective(Framework Is) {
  return Is == Framework::BlockCollective || Is == Framework::WarpCollective;
}

/// Whether any scope has a row for \p Name. It spares spelling the scope.
bool isFrameworkName(llvm::StringRef Name);

Framework frameworkRow(llvm::StringRef Scope, llvm::StringRef Name);

/// The same for Python's names. A tensor's methods have the scope `torch`.
Framework pythonRow(llvm::StringRef Scope, llvm::StringRef Name);

/// PyTorch's build defines it for each file of an extension.
constexpr llvm::StringRef TorchExtensionMacro = "TORCH_EXTENSION_NAME";

/// What a fix writes, and the header that declares it.
struct Idiom {
  llvm::StringRef Name, Header;
};
constexpr Idiom TorchTensor{"at::Tensor", "ATen/core/Tensor.h"},
    TorchLaunchCheck{"C10_CUDA_KERNEL_LAUNCH_CHECK",
                     "c10/cuda/CUDAException.h"},
    TorchStatusCheck{"C10_CUDA_CHECK", "c10/cuda/CUDAException.h"},
    TorchStream{"c10::cuda::getCurrentCUDAStream", "c10/cuda/CUDAStream.h"},
    // Unlike CUDAGuard, these two take a CPU tensor and an undefined one too.
    TorchGuard{"c10::OptionalDeviceGuard", "ATen/DeviceGuard.h"},
    TorchDeviceOf{"at::device_of", "ATen/DeviceGuard.h"};

} // namespace cuda_tidy

#endif
