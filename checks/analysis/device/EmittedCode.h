// Which device code certainly reaches ptxas.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_EMITTEDCODE_H
#define CUDA_TIDY_ANALYSIS_DEVICE_EMITTEDCODE_H

#include "analysis/code/Callers.h"
#include <map>

namespace cuda_tidy {

/// Follows calls from the kernels, and leaves out each branch that the
/// optimiser may remove.
class EmittedCode {
public:
  explicit EmittedCode(Unit &U) : U(U) {}

  /// What decides whether \p S is emitted; none if this pass may leave it out.
  std::optional<Varies> of(const Function &F, const clang::Stmt &S);

private:
  struct Body {
    llvm::DenseSet<const clang::Stmt *> Live;
    Varies Conditions = Varies::Never;
  };

  const Body &bodyOf(const Function &F);
  std::optional<Varies> ofFunction(const Function &F);

  Unit &U;
  std::map<const Function *, Body> Bodies;
  llvm::DenseMap<const Function *, std::optional<Varies>> Known;
};

/// A template's statements, less lambdas and all that `if constexpr` decides.
std::vector<const clang::Stmt *>
statementsOfEveryInstantiation(const clang::FunctionDecl &Pattern);

} // namespace cuda_tidy

#endif
