// The macros that a file checks statuses with, and where each would compile.

#ifndef CUDA_TIDY_FIX_CHECKINGMACROS_H
#define CUDA_TIDY_FIX_CHECKINGMACROS_H

#include "fix/MacroBody.h"
#include "models/Api.h"
#include "llvm/ADT/MapVector.h"

namespace cuda_tidy {

/// The macro whose only argument \p E is, as in `CHECK(E)`; else empty.
llvm::StringRef macroAround(const clang::Expr &E, Unit &U);

class CheckingMacros {
public:
  struct Choice {
    /// Empty if none fits.
    llvm::StringRef Name;
    /// Why none fits.
    std::string Obstacle;
    /// It may stand only in a block, not as the body of an `if`.
    bool NeedsBlock = false;
  };

  explicit CheckingMacros(Unit &U);

  /// A macro to check a status of \p For at the statement \p At, with
  /// \p Argument as its argument: one of \p Named, else the one that the file
  /// uses most.
  Choice choose(const Function &F, const clang::Stmt &At, const Library &For,
                llvm::StringRef Argument,
                llvm::ArrayRef<llvm::StringRef> Named);

  /// Whether \p Call is all that a checking macro's use holds.
  bool isChecked(const clang::Expr &Call) const {
    return Checked.contains(&Call);
  }

private:
  struct Uses {
    llvm::DenseMap<std::pair<clang::FileID, const Library *>, unsigned> Count;
    llvm::SmallPtrSet<const Library *, 2> Libraries;
    llvm::SmallPtrSet<const clang::Type *, 2> ReturnTypes;
    llvm::SmallPtrSet<const Function *, 4> Functions;
    std::vector<clang::SourceLocation> Places;
    bool Discards = false;
  };

  void addUses(const Function &F);
  bool suits(llvm::StringRef Name, const clang::Stmt &At, const Library &For);
  bool isAlwaysDefined(llvm::StringRef Name, const Uses &Seen,
                       const Function &F, const clang::Stmt &At);
  std::string obstacleTo(const MacroBody &Body, const Uses &Seen,
                         const Function &F, const clang::Stmt &At,
                         const Library &For, bool IsOwnBuild);
  Choice tryMacro(const Function &F, const clang::Stmt &At, const Library &For,
                  llvm::StringRef Argument, llvm::StringRef Name);

  Unit &U;
  llvm::MapVector<llvm::StringRef, Uses> ByName;
  llvm::DenseSet<const clang::Expr *> Checked;
};

} // namespace cuda_tidy

#endif
