// Turns pieces of the AST into text that a fix may safely change.

#ifndef CUDA_TIDY_FIX_SOURCEEDITS_H
#define CUDA_TIDY_FIX_SOURCEEDITS_H

#include "analysis/code/SourceRanges.h"
#include "analysis/code/ToolkitHeaders.h"
#include "fix/Fix.h"
#include "clang/AST/Expr.h"
#include "clang/Lex/PPCallbacks.h"

namespace cuda_tidy {

/// Each edit either joins the fix or declines all of it.
class SourceEdits : public clang::PPCallbacks {
public:
  SourceEdits(clang::Preprocessor &PP, const ToolkitHeaders &Toolkit)
      : SM(PP.getSourceManager()), Language(PP.getLangOpts()),
        Toolkit(Toolkit) {}

  /// Whether \p Tokens are one stretch of a file, a whole macro use included.
  bool isInFile(clang::SourceRange Tokens) const;

  /// Whether the token at \p Loc is spelled where it is used, and not in the
  /// body of a macro.
  bool isSpelledInPlace(clang::SourceLocation Loc) const;

  /// The text of \p Tokens; empty unless they are in a file.
  llvm::StringRef text(clang::SourceRange Tokens) const;

  /// Declines \p F if an `#if`, `#else` or `#endif` stands among \p Tokens.
  /// Another build would get half of the fix, or apply it to other code.
  void requireOneBranch(Fix &F, clang::SourceRange Tokens) const;

  void replace(Fix &F, clang::SourceRange Tokens, const llvm::Twine &New) const;

  /// Removes \p Tokens with the blanks before them, and the line if they are
  /// all that it has.
  void remove(Fix &F, clang::SourceRange Tokens) const;

  /// Replaces \p Old, which starts at \p Loc inside a token.
  void replaceInToken(Fix &F, clang::SourceLocation Loc, llvm::StringRef Old,
                      llvm::StringRef New) const;

  /// Puts text on either side of \p Tokens, leaving them free for other fixes.
  void surround(Fix &F, clang::SourceRange Tokens, const llvm::Twine &Before,
                const llvm::Twine &After) const;

  /// Writes `Callee(E)`, leaving the text of \p E free for other fixes.
  void wrap(Fix &F, const clang::Expr &E, const llvm::Twine &Callee) const;

  /// Writes `static_cast<Type>(E)`, or its equivalent in C.
  void cast(Fix &F, const clang::Expr &E, llvm::StringRef Type) const;

  void MacroExpands(const clang::Token &, const clang::MacroDefinition &Macro,
                    clang::SourceRange Range,
                    const clang::MacroArgs *Arguments) override;

private:
  clang::CharSourceRange inFile(clang::SourceRange Tokens) const;
  std::string spacedAt(clang::SourceLocation Loc, const llvm::Twine &New) const;
  bool checkEditable(Fix &F, clang::CharSourceRange Range) const;

  const clang::SourceManager &SM;
  const clang::LangOptions &Language;
  const ToolkitHeaders &Toolkit;
  /// Macro arguments whose spelling matters, because of `#` or `##`.
  RangeSet Quoted;
};

} // namespace cuda_tidy

#endif
