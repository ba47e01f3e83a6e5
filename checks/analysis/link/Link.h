// What the analyses of a unit exchange with the driver's link step. In stock
// clang-tidy and in the editor there is none, and assumptions stand in for it.

#ifndef CUDA_TIDY_ANALYSIS_LINK_LINK_H
#define CUDA_TIDY_ANALYSIS_LINK_LINK_H

#include "analysis/code/Unit.h"
#include "analysis/link/UnitSummary.h"
#include "llvm/ADT/SetVector.h"

namespace cuda_tidy {

class Link {
public:
  explicit Link(Unit &) {}

  /// Set by the driver alone, as stock clang-tidy may lack clang's USRs.
  std::string (*NameAcrossFiles)(const clang::NamedDecl &) = nullptr;
  /// What other files say about the things that this one has asked for.
  SharedFacts Given;

  bool exists() const { return NameAcrossFiles; }

  const std::string &symbolOf(const clang::NamedDecl &D) {
    std::string &Key = Symbols[D.getCanonicalDecl()];
    if (Key.empty())
      Key = exists() ? NameAcrossFiles(D) : std::to_string(Symbols.size());
    return Key;
  }

  /// Those whose facts in other files would change an analysis.
  llvm::SetVector<const clang::NamedDecl *> Wanted;
  std::deque<Clause> Clauses;

  /// A finding that is taken back if a clause holds.
  struct Conditional {
    std::string Check;
    clang::SourceLocation Loc;
    Clause Unless;
  };
  std::vector<Conditional> Conditionals;

  /// What the driver needs of a warning, beside its text.
  struct Warning {
    std::string Check;
    clang::SourceLocation Loc;
    bool IsWantedUnlaunched;
    bool MayBeJoined;
    /// In the body of a macro, if that causes it at each use.
    clang::SourceLocation Cause = {};
    /// Null if it holds whatever calls the code at Loc.
    const Function *Root = nullptr;
    /// What its file does as a rule, if that is what the warning is about.
    Habit Usual = {};
  };
  std::vector<Warning> Warnings;

private:
  std::map<const clang::Decl *, std::string> Symbols;
};

/// Call when the checks have run.
UnitSummary summarise(Unit &U);

} // namespace cuda_tidy

#endif
