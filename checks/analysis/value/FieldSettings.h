// Fields that a method sets before it uses them, as in `count = n;`.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_FIELDSETTINGS_H
#define CUDA_TIDY_ANALYSIS_VALUE_FIELDSETTINGS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

class FieldSettings {
public:
  explicit FieldSettings(Unit &U);

  /// What \p F has assigned to the integer field of `this` that \p Use names,
  /// if nothing can have changed it since; or null.
  const clang::Expr *valueAt(const Function &F, const clang::MemberExpr &Use);

private:
  const clang::BinaryOperator *settingIn(const Function &F,
                                         const clang::FieldDecl &Field);

  Unit &U;
  /// The mentions of each integer field that do more than read it.
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<Use, 1>> Changes;
  llvm::DenseMap<std::pair<const Function *, const clang::FieldDecl *>,
                 const clang::BinaryOperator *>
      Known;
};

} // namespace cuda_tidy

#endif
