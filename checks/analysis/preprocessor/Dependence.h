// Whether another pass might see a piece of code differently, or not at all.

#ifndef CUDA_TIDY_ANALYSIS_PREPROCESSOR_DEPENDENCE_H
#define CUDA_TIDY_ANALYSIS_PREPROCESSOR_DEPENDENCE_H

#include "analysis/code/UserCode.h"
#include "analysis/preprocessor/Conditionals.h"

namespace cuda_tidy {

/// Carries what Conditionals knows about text over to the AST: through
/// typedefs, constants, `if constexpr` and the uses that instantiate a
/// template.
class Dependence {
public:
  Dependence(const Conditionals &Text, const ToolkitHeaders &Toolkit)
      : Text(Text), Toolkit(Toolkit) {}

  /// What decides whether \p S is compiled, and with which types.
  Varies of(const Function &F, const clang::Stmt &S);

  /// What decides the meaning of the names in \p S.
  Varies ofNamesIn(const clang::Stmt &S);

private:
  Varies ofPlace(const Function &F, const clang::Stmt &S);
  Varies ofFunction(const Function &F);
  Varies ofDecl(const clang::Decl &D);
  Varies ofType(clang::QualType Type);
  Varies ofArgument(const clang::TemplateArgument &Argument);

  const Conditionals &Text;
  const ToolkitHeaders &Toolkit;
  llvm::DenseMap<const Function *, Varies> KnownFunctions;
  llvm::DenseMap<const clang::Decl *, Varies> KnownDecls;
};

} // namespace cuda_tidy

#endif
