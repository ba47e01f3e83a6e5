// The parts of the runtime and driver APIs that a release of CUDA removed.

#ifndef CUDA_TIDY_ARCH_REMOVEDAPIS_H
#define CUDA_TIDY_ARCH_REMOVEDAPIS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cuda_tidy {

struct RemovedApi {
  enum KindType : uint8_t { Plain, Template, Field, Header, Signature };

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

  KindType Kind;
  llvm::StringRef Name;
  /// The first major release without it.
  unsigned Release;
  llvm::StringRef Advice;
  llvm::StringRef Replacement = "";
  unsigned FewestArguments = 0, MostArguments = 0;
  OldForm When = Always;
};

llvm::ArrayRef<RemovedApi> removedApis();

/// The row for \p Name, or null.
const RemovedApi *findRemovedApi(llvm::StringRef Name);

} // namespace cuda_tidy

#endif
