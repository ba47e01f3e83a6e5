// Memory that a caller in another file has rounded up to whole blocks.

#ifndef CUDA_TIDY_THREADS_PADDEDINPUTS_H
#define CUDA_TIDY_THREADS_PADDEDINPUTS_H

#include "analysis/device/Program.h"
#include "analysis/link/Question.h"
#include "analysis/value/Launches.h"

namespace cuda_tidy {

/// "For this parameter, each caller gives memory whose size it has rounded."
class PaddedInputs : public CallerQuestion {
public:
  explicit PaddedInputs(Unit &U) : CallerQuestion(U, "padded") {}

  /// That of the parameter of \p Launcher that \p By reaches in the launch \p
  /// L.
  Clause isPadded(const Program &Code, const Step &By, const Function &Launcher,
                  const Launch &L);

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
