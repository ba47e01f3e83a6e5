// Tensors on the CPU that a helper, or a function in another file, hands to a
// kernel.

#ifndef CUDA_TIDY_RUNTIME_TENSORINPUTS_H
#define CUDA_TIDY_RUNTIME_TENSORINPUTS_H

#include "analysis/link/Question.h"

namespace cuda_tidy {

/// "The function may take a tensor on the CPU, or its data, for that
/// parameter."
class TensorInputs : public Question {
public:
  explicit TensorInputs(Unit &U) : Question(U, "input") {}

  struct Doubt {
    Use Argument;
    Clause Unless;
  };

  /// The CPU tensors that \p F passes, and that the callee may not take.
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
