// A statement about what a function does with a tensor, or a pointer, that it
// is given. It is assumed of a function whose body no file has.

#ifndef CUDA_TIDY_ANALYSIS_TENSORS_ARGUMENTQUESTION_H
#define CUDA_TIDY_ANALYSIS_TENSORS_ARGUMENTQUESTION_H

#include "analysis/link/Question.h"

namespace cuda_tidy {

class ArgumentQuestion : public Question {
public:
  /// The statement has \p Forms for each parameter.
  ArgumentQuestion(Unit &U, llvm::StringRef Topic, unsigned Forms = 1)
      : Question(U, Topic), Forms(Forms) {}

  void tellOtherFiles();

protected:
  /// That it holds of the callee of \p Call, for the parameter \p Index.
  Clause ofCallee(const clang::CallExpr &Call, unsigned Index,
                  unsigned Form = 0) {
    return {"", false, {about(*Call.getDirectCallee(), Index * Forms + Form)}};
  }

  /// It holds of \p Given if each of these does.
  virtual std::vector<Clause> clausesFor(const Function &F,
                                         const clang::ParmVarDecl &Given,
                                         unsigned Form) = 0;

  bool callsUsersFunction(const clang::CallExpr &Call) const;

  /// Whether \p Place runs in each call of its outermost function that succeeds
  /// and has elements to work on.
  bool alwaysRuns(const Use &Place, unsigned Depth = 0);

  /// Holds for `empty({0})`, which stands for no tensor.
  bool isPlaceholder(const Use &Tensor);

private:
  bool isAssumed(const clang::FunctionDecl &, unsigned) final { return true; }
  std::vector<Clause> clausesOf(const Function &F, unsigned Variant) final;

  unsigned Forms;
};

} // namespace cuda_tidy

#endif
