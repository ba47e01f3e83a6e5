// The names of declarations that may have none.

#ifndef CUDA_TIDY_ANALYSIS_CODE_NAMES_H
#define CUDA_TIDY_ANALYSIS_CODE_NAMES_H

#include "models/Builtins.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/SourceManager.h"

namespace cuda_tidy {

/// Empty for null, and for an operator, a constructor or the like.
inline llvm::StringRef nameOf(const clang::NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

/// Whether \p In is CUB's or Thrust's. Projects often wrap those in a namespace
/// of their own, as `CUB_WRAPPED_NAMESPACE` lets them.
inline bool mayBeWrapped(const clang::DeclContext &In) {
  const auto *Space = llvm::dyn_cast<clang::NamespaceDecl>(&In);
  return Space && (nameOf(Space) == "cub" || nameOf(Space) == "thrust") &&
         Space->getASTContext().getSourceManager().isInSystemHeader(
             Space->getLocation());
}

/// The namespace at file scope that \p D is in, such a wrapper aside; empty for
/// none.
inline llvm::StringRef outermostNamespace(const clang::Decl &D) {
  llvm::StringRef Name;
  for (auto *In = D.getDeclContext(); In;
       In = mayBeWrapped(*In) ? nullptr : In->getParent())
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
