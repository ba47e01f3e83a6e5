// Whether host code runs a fixed number of times in its program.

#ifndef CUDA_TIDY_RUNTIME_RUNSONCE_H
#define CUDA_TIDY_RUNTIME_RUNSONCE_H

#include "analysis/code/Nests.h"
#include "analysis/link/Question.h"

namespace cuda_tidy {

/// "No loop leads to the function, and no library offers it to others."
class RunsOnce : public CallerQuestion {
public:
  explicit RunsOnce(Unit &U);

  Clause at(Site Place);

private:
  bool isAssumed(const clang::FunctionDecl &, unsigned) override {
    return false;
  }
  Clause atCall(const Function &Caller, const clang::CallExpr &Call,
                unsigned) override {
    return at({&Caller, &Call});
  }
  Clause atBinding(std::optional<PythonClaim>, unsigned) override { return {}; }
  bool holdsThroughPointer() const override { return false; }
  llvm::SmallVector<unsigned> variantsOf(const clang::FunctionDecl &) override {
    return {0};
  }

  enum Runs : uint8_t { Once, AsOthersCall, Again };
  Runs runsOf(const Function &F, unsigned Depth = 0);

  bool HasMain;
  llvm::DenseMap<const Function *, Runs> Judged;
};

/// Whether \p S is under a test of a static variable, as in `if (!done)`.
bool isUnderStaticFlag(const Function &F, const clang::Stmt &S);

} // namespace cuda_tidy

#endif
