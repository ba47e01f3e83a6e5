// Device memory in a field or a global, which a function allocates and then
// gives to a kernel as it is.

#ifndef CUDA_TIDY_THREADS_FRESHFIELDS_H
#define CUDA_TIDY_THREADS_FRESHFIELDS_H

#include "analysis/tensors/Tensors.h"
#include "analysis/value/Launches.h"

namespace cuda_tidy {

struct FreshField {
  const clang::ValueDecl *Holder;
  const clang::CallExpr *Made;
  /// Of the kernel.
  unsigned Parameter;
};

llvm::SmallVector<FreshField, 1> freshFieldsOf(Unit &U, const Launch &L);

struct FreshTensor {
  DataUse Data;
  const clang::CallExpr *Made;
  /// The kernel's parameter, and the pointer's place in it.
  unsigned Parameter;
  int64_t Offset;
};

/// The tensors that nothing has set, and whose data \p L passes in a local
/// struct.
llvm::SmallVector<FreshTensor, 1> freshTensorsInStructsOf(Unit &U,
                                                          const Launch &L);

} // namespace cuda_tidy

#endif
