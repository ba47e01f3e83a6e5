// The name of a declaration that may have none.

#ifndef CUDA_TIDY_ANALYSIS_NAMES_H
#define CUDA_TIDY_ANALYSIS_NAMES_H

#include "clang/AST/Decl.h"

namespace cuda_tidy {

/// Empty for null, and for an operator, a constructor or the like.
inline llvm::StringRef nameOf(const clang::NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

} // namespace cuda_tidy

#endif
