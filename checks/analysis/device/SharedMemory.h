// The shared memory that a kernel and the functions it calls use.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_SHAREDMEMORY_H
#define CUDA_TIDY_ANALYSIS_DEVICE_SHAREDMEMORY_H

#include "analysis/value/Values.h"
#include "llvm/ADT/SetVector.h"

namespace cuda_tidy {

/// Whether \p Variable is `__shared__`.
bool isShared(const clang::VarDecl &Variable);

struct SharedUse {
  llvm::SetVector<const clang::VarDecl *> Static;
  /// Without padding, so never more than the compiler counts.
  uint64_t StaticBytes = 0;
  /// What decides which variables there are, and their sizes.
  Varies Variation = Varies::Never;
  /// An access to `extern __shared__` memory that no launch can avoid.
  const clang::Expr *DynamicAccess = nullptr;
};

class SharedMemory {
public:
  explicit SharedMemory(Unit &U);

  SharedUse of(const Function &Kernel);

private:
  SharedUse collect(const Function &Kernel);

  Unit &U;
  GuardSearch Avoiding;
  llvm::DenseMap<const Function *, SharedUse> Known;
};

} // namespace cuda_tidy

#endif
