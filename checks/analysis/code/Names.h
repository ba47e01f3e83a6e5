// The names of declarations that may have none.

#ifndef CUDA_TIDY_ANALYSIS_CODE_NAMES_H
#define CUDA_TIDY_ANALYSIS_CODE_NAMES_H

#include "models/Builtins.h"
#include "clang/AST/Decl.h"

namespace cuda_tidy {

/// Empty for null, and for an operator, a constructor or the like.
inline llvm::StringRef nameOf(const clang::NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

/// The namespace at file scope that \p D is in; empty for none.
inline llvm::StringRef outermostNamespace(const clang::Decl &D) {
  llvm::StringRef Name;
  for (auto *In = D.getDeclContext(); In; In = In->getParent())
    if (const auto *Space = llvm::dyn_cast<clang::NamespaceDecl>(In))
      Name = Space->getName();
  return Name;
}

/// What \p D does, if it is a library's function.
inline BuiltinRole builtinOf(const clang::NamedDecl &D) {
  return builtinNamed(nameOf(&D), outermostNamespace(D));
}

} // namespace cuda_tidy

#endif
