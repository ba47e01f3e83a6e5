// New tensors whose data a helper, or a function in another file, has a kernel
// add to.

#ifndef CUDA_TIDY_THREADS_UNSETINPUTS_H
#define CUDA_TIDY_THREADS_UNSETINPUTS_H

#include "analysis/tensors/ArgumentQuestion.h"

namespace cuda_tidy {

/// "The function may take memory that is not set, for that parameter."
class UnsetInputs : public ArgumentQuestion {
public:
  explicit UnsetInputs(Unit &U) : ArgumentQuestion(U, "unset") {}

  struct Doubt {
    const clang::Expr *Argument;
    const clang::VarDecl *Tensor;
    const clang::CallExpr *Made;
    Clause Unless;
  };

  /// The unset tensors that \p F passes, and that the callee may not take.
  std::vector<Doubt> doubtsIn(const Function &F);

private:
  Clause atUse(const Use &Name);
  std::vector<Clause> clausesFor(const Function &F,
                                 const clang::ParmVarDecl &Given,
                                 unsigned) override;
};

} // namespace cuda_tidy

#endif
