// Pointers that outlive the tensor whose data they point to.

#ifndef CUDA_TIDY_ANALYSIS_TENSORS_LIFETIMES_H
#define CUDA_TIDY_ANALYSIS_TENSORS_LIFETIMES_H

#include "analysis/link/Clauses.h"
#include "analysis/tensors/Tensors.h"

namespace cuda_tidy {

struct DanglingData {
  /// The call that makes the tensor.
  const clang::CallExpr *Made;
  /// Null if the tensor is a temporary.
  const clang::VarDecl *Owner;
  /// `contiguous` makes no copy of a tensor that every caller gives dense.
  Clause Unless;
};

std::optional<DanglingData> dangles(Unit &U, const DataUse &Data);

} // namespace cuda_tidy

#endif
