// New tensors whose data a helper, or a function in another file, has a kernel
// add to.

#ifndef CUDA_TIDY_THREADS_UNSETINPUTS_H
#define CUDA_TIDY_THREADS_UNSETINPUTS_H

#include "analysis/link/Question.h"
#include "analysis/tensors/Tensors.h"

namespace cuda_tidy {

/// "The function may take memory that is not set, for that parameter."
class UnsetInputs : public Question {
public:
  explicit UnsetInputs(Unit &U) : Question(U, "unset") {}

  struct Doubt {
    const clang::Expr *Argument;
    const clang::VarDecl *Tensor;
    const clang::CallExpr *Made;
    Clause Unless;
  };

  /// The unset tensors that \p F passes, and that the callee may not take.
  std::vector<Doubt> doubtsIn(const Function &F);

  void tellOtherFiles();

private:
  bool isAssumed(const clang::FunctionDecl &, unsigned) override {
    return true;
  }
  std::vector<Clause> clausesOf(const Function &F, unsigned Index) override;
};

} // namespace cuda_tidy

#endif
