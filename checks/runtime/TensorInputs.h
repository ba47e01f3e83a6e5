// Tensors that a helper, or a function in another file, uses from the side that
// cannot reach them.

#ifndef CUDA_TIDY_RUNTIME_TENSORINPUTS_H
#define CUDA_TIDY_RUNTIME_TENSORINPUTS_H

#include "analysis/tensors/ArgumentQuestion.h"
#include "models/Api.h"

namespace cuda_tidy {

/// "The function may take a tensor on that side, or its data, for that
/// parameter."
class TensorInputs : public ArgumentQuestion {
public:
  explicit TensorInputs(Unit &U) : ArgumentQuestion(U, "input", /*Forms=*/2) {}

  struct Doubt {
    Use Argument;
    bool IsOnGpu;
    Clause Unless;
  };

  /// The tensors that \p F passes, and that the callee may not take.
  std::vector<Doubt> doubtsIn(const Function &F);

private:
  std::vector<Clause> clausesFor(const Function &F,
                                 const clang::ParmVarDecl &Given,
                                 unsigned IsOnGpu) override;
  Space spaceOfArgument(const Use &Argument, const clang::CallExpr &Call);
  bool launchesWith(const Function &F, const clang::ParmVarDecl &Given);
  bool accessesOnHost(const Function &F, const clang::ParmVarDecl &Given);
};

} // namespace cuda_tidy

#endif
