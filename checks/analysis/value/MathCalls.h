// Calls of math functions whose precision follows their arguments.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_MATHCALLS_H
#define CUDA_TIDY_ANALYSIS_VALUE_MATHCALLS_H

#include "analysis/code/ToolkitHeaders.h"
#include "clang/AST/Expr.h"

namespace cuda_tidy {

/// Judged by name and argument types, as nvcc does: clang picks a float
/// overload for `pow(float, int)`, where nvcc computes in double.
struct MathCall {
  /// The arguments that choose the precision, as written.
  llvm::SmallVector<const clang::Expr *, 3> Operands;
  /// Whether an integer among them makes it double.
  bool PromotesIntegers = false;
  /// Whether it is double for any argument; its float form ends in `f`.
  bool IsDoubleOnly = false;

  /// The first integer that makes it double, or null.
  const clang::Expr *promotedInteger() const;
};

std::optional<MathCall> asMathCall(const clang::CallExpr &Call,
                                   const ToolkitHeaders &Toolkit);

/// Whether the optimiser folds \p Call when its arguments are constants.
bool isPureMath(const clang::CallExpr &Call, const ToolkitHeaders &Toolkit);

/// Whether \p Call rounds to a whole number, as `ceilf` and `lround` do.
bool isRounding(const clang::CallExpr &Call, const ToolkitHeaders &Toolkit);

/// The name of a library's function, less `__builtin_`; empty for the user's.
llvm::StringRef libraryName(const clang::CallExpr &Call,
                            const ToolkitHeaders &Toolkit);

/// The result of a common function, which clang itself does not evaluate.
std::optional<double> evaluateMath(const clang::CallExpr &Call,
                                   llvm::ArrayRef<double> Operands);

} // namespace cuda_tidy

#endif
