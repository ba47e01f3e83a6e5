// A GPU architecture that code is compiled for, and lists of them.

#ifndef CUDA_TIDY_ARCH_TARGET_H
#define CUDA_TIDY_ARCH_TARGET_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <tuple>

namespace cuda_tidy {

/// A compute capability as in a target's name: 86 is 8.6.
using Capability = unsigned;

/// "8.6"
std::string capabilityName(Capability CC);

struct Target {
  Capability CC = 0;
  /// 'a' for this GPU alone, 'f' for its family, or 0.
  char Suffix = 0;

  /// "sm_90a"
  std::string name() const;

  /// The value of __CUDA_ARCH__.
  unsigned archMacro() const { return CC * 10; }

  friend bool operator==(Target A, Target B) {
    return A.CC == B.CC && A.Suffix == B.Suffix;
  }
  /// An order for printing. It does not say that B can do all that A can.
  friend bool operator<(Target A, Target B) {
    return std::tie(A.CC, A.Suffix) < std::tie(B.CC, B.Suffix);
  }
};

/// Always sorted and free of repeats.
using TargetList = llvm::SmallVector<Target, 8>;

void addTargets(TargetList &List, llvm::ArrayRef<Target> More);

/// "sm_52, sm_61"
std::string targetNames(llvm::ArrayRef<Target> Targets);

} // namespace cuda_tidy

#endif
