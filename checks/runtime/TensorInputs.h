// Tensors that a helper, or a function in another file, uses from the side that
// cannot reach them.

#ifndef CUDA_TIDY_RUNTIME_TENSORINPUTS_H
#define CUDA_TIDY_RUNTIME_TENSORINPUTS_H

#include "analysis/link/Question.h"

namespace cuda_tidy {

/// "The function may take a tensor on that side, or its data, for that
/// parameter."
class TensorInputs : public Question {
public:
  explicit TensorInputs(Unit &U) : Question(U, "input") {}

  struct Doubt {
    Use Argument;
    bool IsOnGpu;
    Clause Unless;
  };

  /// The tensors that \p F passes, and that the callee may not take.
  std::vector<Doubt> doubtsIn(const Function &F);

  void tellOtherFiles();

private:
  bool isAssumed(const clang::FunctionDecl &, unsigned) override {
    return true;
  }
  std::vector<Clause> clausesOf(const Function &F, unsigned Variant) override;
  Premise takes(const clang::FunctionDecl &Callee, unsigned Index, bool OnGpu) {
    return about(Callee, 2 * Index + OnGpu);
  }
};

} // namespace cuda_tidy

#endif
