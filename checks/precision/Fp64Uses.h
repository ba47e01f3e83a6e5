// Every place where a function computes, converts or loads a double.

#ifndef CUDA_TIDY_PRECISION_FP64USES_H
#define CUDA_TIDY_PRECISION_FP64USES_H

#include "analysis/value/DoubleExpressions.h"

namespace cuda_tidy {

/// The weightiest use of FP64 in one full expression.
struct Fp64Use {
  enum Kind : uint8_t { Conversion, Load, Call, Arithmetic };
  Kind What;
  const clang::Expr *At;
  const clang::Stmt *Whole;
  /// The user's declaration that brings the double in, or null.
  const clang::ValueDecl *Source;
};

/// Leaves out the double expressions that \p IsReported holds for.
std::vector<Fp64Use>
findFp64Uses(Unit &U, const Function &F,
             llvm::function_ref<bool(const DoubleExpression &)> IsReported);

} // namespace cuda_tidy

#endif
