// Where host code has PyTorch compute with tensors that may be on the GPU.

#ifndef CUDA_TIDY_ANALYSIS_TENSORS_OPERATIONS_H
#define CUDA_TIDY_ANALYSIS_TENSORS_OPERATIONS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

class Operations {
public:
  explicit Operations(Unit &U) : U(U) {}

  /// Whether one runs in \p F or a helper, in no branch that \p After is
  /// outside of. With null, that is in no branch at all.
  bool runIn(const Function &F, const clang::Expr *After);

private:
  /// The operations of \p F, and its calls of helpers that always have one.
  llvm::ArrayRef<const clang::Stmt *> callsIn(const Function &F);

  Unit &U;
  std::map<const Function *, std::vector<const clang::Stmt *>> Known;
  unsigned Depth = 0;
};

} // namespace cuda_tidy

#endif
