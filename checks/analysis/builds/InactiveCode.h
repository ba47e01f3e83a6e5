// The branches of the preprocessor that this build does not take. A fix has to
// hold in them too.

#ifndef CUDA_TIDY_ANALYSIS_BUILDS_INACTIVECODE_H
#define CUDA_TIDY_ANALYSIS_BUILDS_INACTIVECODE_H

#include "analysis/code/Unit.h"
#include "analysis/preprocessor/RawTokens.h"

namespace cuda_tidy {

/// Read as tokens, since it has no AST. It covers the user's files, and counts
/// an argument that a macro drops as a mention too.
class InactiveCode {
public:
  using Branch = Conditionals::Branch;

  /// A name in an inactive branch.
  struct Mention {
    const Branch *In;
    /// The whole branch, and the name's index in it.
    llvm::ArrayRef<RawToken> Tokens;
    size_t At;

    /// The token \p Steps after the name; an end token outside the branch.
    RawToken near(int Steps) const;
    bool follows(llvm::StringRef Directive) const;
    /// Whether `<float` or `<double` comes next.
    bool namesPrecision() const;
  };

  /// A `#define` in an inactive branch.
  struct Definition {
    const Branch *In;
    const clang::MacroInfo *Macro;
  };

  explicit InactiveCode(Unit &U);

  llvm::ArrayRef<Mention> mentionsOf(llvm::StringRef Name) const;

  auto names() const { return Mentions.keys(); }

  /// Whether an inactive branch that starts in \p Text spells \p Name.
  bool mentions(llvm::StringRef Name, clang::SourceRange Text) const;

  /// The other definitions of the macro \p Name. Those of a library's macro
  /// come from its header, and have no branch.
  llvm::ArrayRef<Definition> definitionsOf(llvm::StringRef Name);

  /// Whether another build makes a macro of \p Old but not of \p New, as a port
  /// to another API does for just the names that it uses.
  bool lacks(llvm::StringRef New, llvm::StringRef Old) const;

  /// The branches and includes around \p Loc that a build may leave out and
  /// still compile \p Use. Include guards are not among them.
  llvm::SmallVector<Branch> conditionsOf(clang::SourceLocation Loc,
                                         clang::SourceLocation Use) const;

  /// Whether \p B starts `#ifndef` or `#if !defined`.
  bool testsForAbsence(const Branch &B) const;

  /// Whether \p Taken gives way to a branch with an `#include`, which may
  /// declare anything.
  bool hasIncludingRival(const Branch &Taken) const;

  /// Whether another build may take \p Name from a header that this one does
  /// not read, or undefine it before \p Use.
  bool mayHaveUnseenDefinition(llvm::StringRef Name,
                               const clang::MacroInfo &Macro,
                               clang::SourceLocation Use);

  /// Whether every build that compiles \p Use defines \p Name, as \p Macro or
  /// in another way.
  bool isAlwaysDefined(llvm::StringRef Name, const clang::MacroInfo &Macro,
                       clang::SourceLocation Use);

  /// Whether the command sets \p Name, or may, as with `#ifndef N`.
  bool isSetByCommand(llvm::StringRef Name,
                      const clang::MacroInfo &Macro) const;

  /// Whether another build may read \p Text differently: it holds an inactive
  /// branch, or a macro with a second definition.
  bool alters(clang::SourceRange Text);

  /// The inactive branches that start in \p Text.
  llvm::SmallVector<llvm::ArrayRef<RawToken>>
  branchesIn(clang::SourceRange Text) const;

private:
  /// The `X` of a branch that starts `#ifndef X` and defines it.
  const clang::IdentifierInfo *guardOf(const Branch &B) const;
  const clang::MacroInfo *readMacro(llvm::ArrayRef<RawToken> FromName) const;
  bool isAltered(llvm::StringRef Macro, clang::SourceLocation At);

  Unit &U;
  const clang::SourceManager &SM;
  std::map<clang::SourceLocation, std::vector<RawToken>> Texts, Arguments;
  llvm::StringMap<llvm::SmallVector<Mention, 1>> Mentions;
  llvm::StringMap<llvm::SmallVector<Definition, 0>> Definitions;
  llvm::StringMap<bool> AlteredMacros;
  llvm::DenseMap<std::pair<clang::SourceLocation, clang::SourceLocation>, bool>
      AlteredTexts;
};

/// The definition that \p Name has at \p At in this build, or null.
const clang::MacroInfo *macroAt(Unit &U, llvm::StringRef Name,
                                clang::SourceLocation At);

} // namespace cuda_tidy

#endif
