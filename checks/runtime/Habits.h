// Tells a slip among checked calls from a file that checks nothing. The driver
// makes one finding of a habit, as there is one decision to make.

#ifndef CUDA_TIDY_RUNTIME_HABITS_H
#define CUDA_TIDY_RUNTIME_HABITS_H

#include "analysis/link/Link.h"
#include "analysis/tensors/Tensors.h"

namespace cuda_tidy {

/// A program that checks nothing must first settle how to handle a failure. An
/// extension has PyTorch's way, and each place is an edit of its own.
inline Habit habitOfNotChecking(Unit &U, std::string Text, unsigned MostApart) {
  constexpr unsigned Handful = 5;
  return {std::move(Text), MostApart, /*IsFixedWhole=*/false,
          U.get<Tensors>().isExtension() ? MostApart : Handful};
}

class Habits {
public:
  /// Notes a place where the file may or may not have the habit \p Of. A
  /// template's counts once, as its warning does.
  void count(Unit &U, const clang::Expr &At, const Habit &Of) {
    if (Counted.insert(At.getEndLoc()).second)
      ++tallyOf(U, At, Of).Places;
  }

  /// Notes that the latest warning is about that place.
  void addWarning(Unit &U, const clang::Expr &At, const Habit &Of) {
    tallyOf(U, At, Of).Warnings.push_back(U.get<Link>().Warnings.size() - 1);
  }

  /// Marks the warnings of each file that has one at most of its places.
  void mark(Unit &U) const {
    for (const Tally &Each : llvm::make_second_range(Tallies))
      if (2 * Each.Warnings.size() > Each.Places)
        for (const size_t Index : Each.Warnings)
          U.get<Link>().Warnings[Index].Usual = Each.Of;
  }

private:
  struct Tally {
    Habit Of;
    unsigned Places = 0;
    /// Positions among the link step's warnings.
    llvm::SmallVector<size_t> Warnings = {};
  };

  Tally &tallyOf(Unit &U, const clang::Expr &At, const Habit &Of) {
    const clang::SourceManager &SM = U.sources();
    return Tallies
        .try_emplace({SM.getFileID(SM.getFileLoc(At.getBeginLoc())), Of.Text},
                     Tally{Of})
        .first->second;
  }

  std::map<std::pair<clang::FileID, std::string>, Tally> Tallies;
  llvm::DenseSet<clang::SourceLocation> Counted;
};

} // namespace cuda_tidy

#endif
