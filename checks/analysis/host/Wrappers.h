// The rows for the user's own functions: those of the option CudaModels, and
// those that the link step has derived from a definition in another file.

#ifndef CUDA_TIDY_ANALYSIS_HOST_WRAPPERS_H
#define CUDA_TIDY_ANALYSIS_HOST_WRAPPERS_H

#include "analysis/code/Unit.h"
#include "models/Api.h"

namespace cuda_tidy {

class Wrappers {
public:
  explicit Wrappers(Unit &U) : U(U) {}

  /// Set before the first look-up.
  llvm::ArrayRef<ApiFunction> OfUser;

  /// Null if the callee has no row, or \p Call has too few arguments for it.
  const ApiFunction *of(const clang::CallExpr &Call);

private:
  Unit &U;
  llvm::DenseMap<const clang::FunctionDecl *, const ApiFunction *> Known;
  std::deque<ApiFunction> Derived;
};

} // namespace cuda_tidy

#endif
