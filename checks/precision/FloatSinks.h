// Follows a float result to where its last digit decides something, as in
// `ceilf(n * 0.1)`.

#ifndef CUDA_TIDY_PRECISION_FLOATSINKS_H
#define CUDA_TIDY_PRECISION_FLOATSINKS_H

#include "analysis/value/DoubleExpressions.h"
#include "llvm/ADT/MapVector.h"

namespace cuda_tidy {

/// Kept between findings, which would each read the same code again.
class FloatSinks {
public:
  explicit FloatSinks(Unit &U) : U(U) {}

  /// What becomes of \p E within its own statement.
  DoubleExpression::Sink inStatement(const Function &F, const clang::Expr &E) {
    return follow(F, E).Kind;
  }

  /// What the last digit of \p E decides, there or after it has gone through
  /// variables, the memory that they point to and the user's functions; empty
  /// if nothing.
  llvm::StringRef decidedBy(const Function &F, const clang::Expr &E);

  /// A local, or what it points to. A field stands for that field wherever it
  /// is reached through the local, and none for all of them.
  using Store = std::pair<const clang::VarDecl *, const clang::FieldDecl *>;

private:
  struct End {
    DoubleExpression::Sink Kind = DoubleExpression::Sink::Float;
    llvm::StringRef Decides = {};
    Store StoredIn = {};
  };
  /// For each local, what its fields decide.
  using Decisions = llvm::DenseMap<
      const clang::VarDecl *,
      llvm::SmallMapVector<const clang::FieldDecl *, llvm::StringRef, 1>>;

  std::optional<End> endAt(const Function &F, const clang::Expr &Value);
  std::optional<End> endAtCall(const clang::CallExpr &Call,
                               const clang::Expr &Value);
  llvm::StringRef decidedThrough(const Function &F, Store Held);
  llvm::StringRef decidedIn(const Function &F, Store Held);
  End endAtCallers(const Function &F);
  End follow(const Function &F, const clang::Expr &E);
  const Decisions &decisionsOf(const Function &F);

  Unit &U;
  llvm::DenseMap<std::pair<const Function *, const clang::Expr *>, End> Ends;
  std::map<const Function *, Decisions> ByLocals;
  std::map<Store, llvm::StringRef> ByCallers;
  unsigned Depth = 0;
};

} // namespace cuda_tidy

#endif
