// Memory that a caller in another file has rounded up to whole blocks.

#ifndef CUDA_TIDY_THREADS_PADDEDINPUTS_H
#define CUDA_TIDY_THREADS_PADDEDINPUTS_H

#include "analysis/link/Question.h"

namespace cuda_tidy {

/// "Each caller gives the function memory whose size it has rounded."
class PaddedInputs : public CallerQuestion {
public:
  explicit PaddedInputs(Unit &U) : CallerQuestion(U, "padded") {}

private:
  bool isAssumed(const clang::FunctionDecl &, unsigned) override {
    return false;
  }
  Clause atCall(const Function &Caller, const clang::CallExpr &Call,
                unsigned) override;
  Clause atBinding(std::optional<PythonClaim>, unsigned) override { return {}; }
  bool holdsThroughPointer() const override { return false; }
  llvm::SmallVector<unsigned>
  variantsOf(const clang::FunctionDecl &Callee) override;

  /// For each function, its variables that hold such memory.
  std::map<const Function *, llvm::SmallPtrSet<const clang::Decl *, 2>> Padded;
};

} // namespace cuda_tidy

#endif
