// Pointers that outlive the tensor whose data they point to.

#ifndef CUDA_TIDY_ANALYSIS_TENSORS_LIFETIMES_H
#define CUDA_TIDY_ANALYSIS_TENSORS_LIFETIMES_H

#include "analysis/link/Clauses.h"
#include "analysis/tensors/Tensors.h"

namespace cuda_tidy {

struct DanglingData {
  /// The call that takes the data, itself or in its body.
  Use Taken;
  /// The call that makes the tensor.
  const clang::CallExpr *Made;
  /// Null if the tensor is a temporary.
  const clang::VarDecl *Owner;
  /// `contiguous` makes no copy of a tensor that every caller gives dense.
  Clause Unless;
};

/// In \p F and its lambdas.
std::vector<DanglingData> danglingDataIn(Unit &U, const Function &F);

} // namespace cuda_tidy

#endif
