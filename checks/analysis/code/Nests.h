// A function and the lambdas in it, read as one text. A dispatch macro puts its
// body two lambdas deep.

#ifndef CUDA_TIDY_ANALYSIS_CODE_NESTS_H
#define CUDA_TIDY_ANALYSIS_CODE_NESTS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// A statement, and the function or the lambda that holds it.
struct Site {
  const Function *In = nullptr;
  const clang::Stmt *At = nullptr;

  Site(const Function *In, const clang::Stmt *At) : In(In), At(At) {}
  Site(const Use &Place) : In(Place.In), At(Place.At) {}
};

class Nests {
public:
  explicit Nests(Unit &U);

  /// The expressions of \p Kinds in \p F and its lambdas. Those of \p F come
  /// first.
  template <class... Kinds> llvm::SmallVector<Use> all(const Function &F) {
    llvm::SmallVector<Use> Found;
    for (const Function *Each : membersOf(F))
      for (const clang::Stmt *S : Each->statementsOf<Kinds...>())
        Found.push_back({Each, llvm::cast<clang::Expr>(S)});
    return Found;
  }

  /// \p F and the lambdas in it.
  llvm::SmallVector<const Function *> membersOf(const Function &F) const;

  /// Where the lambda \p F is written. Its parts are null for a function.
  Use placeOf(const Function &F) const { return Lambdas.lookup(&F); }

  /// The statement of \p Outer that is \p Inner, or whose lambda holds it. Null
  /// if \p Inner is not in \p Outer.
  const clang::Stmt *lift(Site Inner, const Function &Outer) const;

  /// Whether \p A is written before \p B.
  bool precedes(Site A, Site B) const;

  /// Whether \p A is in no branch or loop that \p B is outside of.
  bool covers(Site A, Site B) const;

  /// Whether \p A has run whenever \p B runs.
  bool governs(Site A, Site B) const { return precedes(A, B) && covers(A, B); }

private:
  /// The two as statements of the innermost function that holds both.
  std::pair<Site, Site> meet(Site A, Site B) const;

  Unit &U;
  llvm::DenseMap<const Function *, Use> Lambdas;
  llvm::DenseMap<const Function *, llvm::SmallVector<const Function *, 2>>
      Inner;
};

const Function &outermostOf(const Function &F);

/// Whether \p S is the `switch` of a library's macro that makes a lambda of it,
/// as PyTorch's dispatch does. Each case runs the same text of the user's.
bool isDispatch(Unit &U, const Function &F, const clang::Stmt *S);

} // namespace cuda_tidy

#endif
