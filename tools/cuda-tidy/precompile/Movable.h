// Finds the library includes that can be read before any of the user's code
// without a change to what the preprocessor makes of either.

#ifndef CUDA_TIDY_PRECOMPILE_MOVABLE_H
#define CUDA_TIDY_PRECOMPILE_MOVABLE_H

#include "analysis/preprocessor/Conditionals.h"
#include "precompile/LibraryEntries.h"

namespace cuda_tidy {

/// A `#define` or `#undef` of the user's.
struct UserMacro {
  std::string Name, Directive;
  /// Its macroKey.
  uint32_t Key = 0;
};

inline auto fields(UserMacro &M) {
  return std::tie(M.Name, M.Directive, M.Key);
}

struct MovableInclude {
  unsigned Ordinal = 0;
  std::string Directive;
  /// Names each file that it reads, with a hash of its contents.
  std::string Files;
  size_t Bytes = 0;
  /// Since the include before. Whether the library names them shows only when
  /// it is compiled.
  std::vector<UserMacro> MacrosBefore;
  /// A hash of all the user's tokens that come before it.
  uint64_t CodeBefore = 0;
  bool FollowsTargetTest = false;
};

inline auto fields(MovableInclude &I) {
  return std::tie(I.Ordinal, I.Directive, I.Files, I.Bytes, I.MacrosBefore,
                  I.CodeBefore, I.FollowsTargetTest);
}

/// Stops at the first include that must stay, so libraries keep their order.
class MovableFinder : public LibraryEntries {
public:
  MovableFinder(clang::Preprocessor &PP, const ToolkitHeaders &Toolkit,
                const Conditionals &Branches,
                std::vector<MovableInclude> &Found)
      : LibraryEntries(PP, Toolkit), Branches(Branches), Found(Found) {}

  /// To be called with each token that the preprocessor yields.
  void read(const clang::Token &Tok);

private:
  using Loc = clang::SourceLocation;
  using Name = const clang::Token &;
  using Definition = const clang::MacroDefinition &;

  void enteredLibrary(clang::FileID) override;
  void enteredFileOfLibrary(clang::FileID File, bool IsLibrarysOwn) override;
  void leftLibrary() override;

  void HasInclude(Loc, llvm::StringRef, bool, clang::OptionalFileEntryRef File,
                  clang::SrcMgr::CharacteristicKind) override;
  void PragmaDirective(Loc At, clang::PragmaIntroducerKind Kind) override;
  void MacroDefined(Name Macro, const clang::MacroDirective *New) override;
  void MacroUndefined(Name Macro, Definition Old,
                      const clang::MacroDirective *) override;
  void MacroExpands(Name Macro, Definition Body, clang::SourceRange,
                    const clang::MacroArgs *) override;
  void If(Loc At, clang::SourceRange, ConditionValueKind) override {
    readCondition(At);
  }
  void Elif(Loc At, clang::SourceRange, ConditionValueKind, Loc) override {
    readCondition(At);
  }
  void Ifdef(Loc At, Name, Definition) override { readCondition(At); }
  void Ifndef(Loc At, Name, Definition) override { readCondition(At); }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;
  void Elifdef(Loc At, Name, Definition) override { readCondition(At); }
  void Elifndef(Loc At, Name, Definition) override { readCondition(At); }

  bool isInUserCode() const { return !HasStopped && !isInLibrary(); }
  bool isPredefined(Loc At) const;
  void readCondition(Loc At);
  void readSkippedText();
  void setMacro(Name Macro, const clang::MacroInfo *Old,
                const clang::MacroInfo *New);

  const Conditionals &Branches;
  std::vector<MovableInclude> &Found;
  bool HasStopped = false;

  /// The user's code so far.
  llvm::DenseSet<const clang::IdentifierInfo *> Mentioned;
  uint64_t Code = 0;
  size_t SkippedRead = 0;
  unsigned OpenBrackets = 0;
  bool IsBetweenDeclarations = true;

  /// The include that is being read.
  MovableInclude Next;
  llvm::DenseMap<const clang::IdentifierInfo *, const clang::MacroInfo *>
      OldDefinitions;
  bool ReadsNewFile = false, MustStay = false;
  llvm::DenseSet<const clang::FileEntry *> Entered;
};

} // namespace cuda_tidy

#endif
