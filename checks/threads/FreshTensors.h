// Tensors that nothing has set, on their way to a kernel.

#ifndef CUDA_TIDY_THREADS_FRESHTENSORS_H
#define CUDA_TIDY_THREADS_FRESHTENSORS_H

#include "analysis/tensors/Tensors.h"
#include "analysis/value/Launches.h"

namespace cuda_tidy {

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

/// Whether \p L is all that its function does with the elements of a new
/// tensor, whose \p Data it is given at once or in the variable \p Pointer.
bool isOnlyUse(Unit &U, const Launch &L, const DataUse &Data,
               const clang::VarDecl *Pointer);

} // namespace cuda_tidy

#endif
