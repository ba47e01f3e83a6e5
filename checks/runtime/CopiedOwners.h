// Objects that free CUDA memory when they die, and that are copied member by
// member.

#ifndef CUDA_TIDY_RUNTIME_COPIEDOWNERS_H
#define CUDA_TIDY_RUNTIME_COPIEDOWNERS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

struct CopiedOwner {
  /// The construction or the assignment.
  const clang::Expr *Copy;
  const clang::FieldDecl *Field;
  /// In the destructor.
  const clang::CallExpr *Release;
};

class CopiedOwners {
public:
  explicit CopiedOwners(Unit &U) : U(U) {}

  llvm::SmallVector<CopiedOwner> in(const Function &F);

private:
  /// What the destructor of \p Class always releases, with no Copy.
  std::optional<CopiedOwner> ownedBy(const clang::CXXRecordDecl &Class);
  std::optional<CopiedOwner> sharedBy(const clang::CXXMethodDecl *Copier);

  Unit &U;
  llvm::DenseMap<const clang::CXXRecordDecl *, std::optional<CopiedOwner>>
      Known;
};

} // namespace cuda_tidy

#endif
