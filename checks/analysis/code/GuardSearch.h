// Searches the branches around a statement and the early exits before it.

#ifndef CUDA_TIDY_ANALYSIS_CODE_GUARDSEARCH_H
#define CUDA_TIDY_ANALYSIS_CODE_GUARDSEARCH_H

#include "analysis/code/UserCode.h"
#include <functional>

namespace cuda_tidy {

/// A condition, and what it must be for some statement to be reached.
struct Guard {
  const clang::Expr *Condition;
  bool MustBe;
};

/// None unless \p Outer is an `if` and \p Inner one of its branches.
std::optional<Guard> guardOfBranch(const clang::Stmt &Outer,
                                   const clang::Stmt &Inner);

/// Whether the function throws or aborts unless \p G is met, as it does after
/// `TORCH_CHECK`.
bool isPrecondition(const Function &F, const Guard &G);

/// Holds for `if (debug)` and `if (mode == 2)`, where a parameter is tested.
bool isFlagParameter(const Function &F, const Guard &G);

/// Remembers its answers, so that a long block or expression is read once.
class GuardSearch {
public:
  using Test = std::function<bool(const Function &, const Guard &)>;

  explicit GuardSearch(Test IsWanted) : IsWanted(std::move(IsWanted)) {}

  /// Whether any guard of \p S is wanted.
  bool finds(const Function &F, const clang::Stmt &S);

private:
  using Place = std::pair<const Function *, const clang::Stmt *>;

  bool findsBetween(const Function &F, const clang::Stmt &Outer,
                    const clang::Stmt &Inner);
  void readBlock(const Function &F, const clang::CompoundStmt &Block);

  Test IsWanted;
  llvm::DenseMap<Place, bool> Known;
  llvm::DenseSet<Place> ReadBlocks, AfterWantedExit;
};

/// Whether a branch or an early exit may keep \p S from running.
bool hasGuard(const Function &F, const clang::Stmt &S);

/// Whether \p S ends in a jump, a throw or a call that does not return.
bool alwaysLeaves(const clang::Stmt *S);

} // namespace cuda_tidy

#endif
