// Whether a tensor's device is the current one where work on its data starts.

#ifndef CUDA_TIDY_ANALYSIS_TENSORS_DEVICEGUARDS_H
#define CUDA_TIDY_ANALYSIS_TENSORS_DEVICEGUARDS_H

#include "analysis/link/Question.h"
#include "analysis/tensors/Tensors.h"

namespace cuda_tidy {

/// "The device is chosen before each call of the function."
class DeviceGuards : public CallerQuestion {
public:
  explicit DeviceGuards(Unit &U);

  /// Whether its own function has chosen a device when \p At runs.
  bool isGuarded(const Use &At);

  /// The only choice of a device in \p Outermost, if it names a constant or the
  /// device that is current already. Else null.
  const clang::Expr *blindChoiceIn(const Function &Outermost);

  /// A guard in \p Outermost that has no name, and so ends at once; or null.
  const clang::Expr *unnamedIn(const Function &Outermost);

private:
  bool isAssumed(const clang::FunctionDecl &Decl, unsigned) override;
  Clause atCall(const Function &Caller, const clang::CallExpr &Call,
                unsigned) override;
  Clause atBinding(std::optional<PythonClaim> Calls, unsigned) override;
  llvm::SmallVector<unsigned>
  variantsOf(const clang::FunctionDecl &Callee) override;

  /// What chooses a device, and for a guard the block that it lasts for.
  struct Choice {
    Site At;
    const clang::Stmt *Scope = nullptr;
  };
  llvm::ArrayRef<Choice> choicesIn(const Function &Outermost);

  llvm::DenseSet<const Function *> Setters;
  std::map<const Function *, std::vector<Choice>> Choices;
  unsigned Depth = 0;
};

/// "The function sets the device, or calls one that does."
class DeviceSetters : public Question {
public:
  explicit DeviceSetters(Unit &U) : Question(U, "sets") {}

  /// The statements about the functions that \p Outermost calls, before
  /// \p Limit if that is given.
  std::vector<Premise> calledBy(const Function &Outermost,
                                const Use *Limit = nullptr);

  void tellOtherFiles();

private:
  bool isAssumed(const clang::FunctionDecl &, unsigned) override {
    return false;
  }
  std::vector<Clause> clausesOf(const Function &F, unsigned) override;
};

/// "The function starts no work on whichever device is current."
class UnguardedWork : public Question {
public:
  explicit UnguardedWork(Unit &U);

  struct Work {
    Use At;
    /// False for a call, of which the callee's body decides.
    bool IsDirect;
    Clause IsNone;
  };

  /// In \p Outermost and its lambdas, in the order of the text. A callee that
  /// takes tensors answers for itself.
  std::vector<Work> in(const Function &Outermost);

  void tellOtherFiles();

private:
  bool isAssumed(const clang::FunctionDecl &, unsigned) override {
    return true;
  }
  std::vector<Clause> clausesOf(const Function &F, unsigned) override;

  llvm::DenseSet<const clang::Expr *> Launched;
};

} // namespace cuda_tidy

#endif
