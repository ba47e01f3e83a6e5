// Device memory in a field or a global, which a function allocates and then
// gives to a kernel as it is.

#ifndef CUDA_TIDY_THREADS_FRESHFIELDS_H
#define CUDA_TIDY_THREADS_FRESHFIELDS_H

#include "analysis/value/Launches.h"

namespace cuda_tidy {

struct FreshField {
  const clang::ValueDecl *Holder;
  const clang::CallExpr *Made;
  /// Of the kernel.
  unsigned Parameter;
};

llvm::SmallVector<FreshField, 1> freshFieldsOf(Unit &U, const Launch &L);

} // namespace cuda_tidy

#endif
