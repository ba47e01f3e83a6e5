// The parts of the toolkit and its libraries that a release of CUDA removed.

#ifndef CUDA_TIDY_ARCH_REMOVEDAPIS_H
#define CUDA_TIDY_ARCH_REMOVEDAPIS_H

#include "arch/Gpus.h"

namespace cuda_tidy {

struct RemovedApi {
  enum KindType : uint8_t {
    Plain,
    Template,
    Field,
    Header,
    Signature,
    /// A function that only device code has lost.
    DeviceCall,
    /// A name whose header, the Replacement, came with others before.
    NeedsInclude,
    /// A member of cudaPointerAttributes.
    PointerField,
    /// The allocator that `device_vector` had, and the Replacement has since.
    OldDefault
  };

  /// What tells the old form of a call, beside its number of arguments.
  enum OldForm : uint8_t {
    Always,
    /// C++ keeps an overload or a default argument for it.
    InC,
    ThirdIsInteger,
    LastIsInteger,
    /// A pointer to an integer.
    LastIsCounter
  };

  /// `Max` and `cub` for `cub::Max`.
  llvm::StringRef unqualified() const {
    return Name.substr(Name.rfind(':') + 1);
  }
  llvm::StringRef scope() const {
    return Name.drop_back(unqualified().size()).rtrim(':');
  }

  /// The macro that the driver defines where it supplies the name.
  std::string suppliedMacro() const {
    return (Kind == OldDefault ? "__OLD_" : "__LACKS_") + unqualified().str();
  }

  KindType Kind;
  llvm::StringRef Name;
  /// The first release without it.
  ToolkitVersion Release;
  llvm::StringRef Advice;
  /// A name or a header that means the same, in older releases too.
  llvm::StringRef Replacement = "";
  unsigned FewestArguments = 0, MostArguments = 0;
  OldForm When = Always;
  /// Whether it is a class that is made with no arguments.
  bool IsFunctor = false;
};

llvm::ArrayRef<RemovedApi> removedApis();

/// The rows whose header or unqualified name is \p Name.
llvm::ArrayRef<const RemovedApi *> removedApisNamed(llvm::StringRef Name);

/// The row of the global \p Name, or null.
const RemovedApi *findRemovedApi(llvm::StringRef Name);

/// The row of `cudaDeviceSynchronize` in device code. Host code calls it all
/// the time, so it is not among the others.
const RemovedApi &deviceSideWait();

/// The row of the class that PyTorch's dispatch macros no longer take. Its
/// advice is the whole message.
const RemovedApi &oldDispatch();

} // namespace cuda_tidy

#endif
