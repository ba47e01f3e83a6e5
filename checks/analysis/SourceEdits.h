// Turns pieces of the AST into text that a fix may safely change.

#ifndef CUDA_TIDY_ANALYSIS_SOURCEEDITS_H
#define CUDA_TIDY_ANALYSIS_SOURCEEDITS_H

#include "analysis/Ranges.h"
#include "analysis/ToolkitHeaders.h"
#include "clang/AST/Expr.h"
#include "clang/Lex/PPCallbacks.h"

namespace cuda_tidy {

/// Edits that are applied together, or the reason why there are none.
class Fix {
public:
  /// A fix that may change an argument which a macro also quotes. A checking
  /// macro quotes its call for a message, which should follow the change.
  static Fix ofCheckedCall() {
    Fix F;
    F.MayChangeQuoted = true;
    return F;
  }
  bool mayChangeQuoted() const { return MayChangeQuoted; }

  void add(const clang::FixItHint &Edit) { Edits.push_back(Edit); }

  /// The first reason stands. It completes "no automatic fix: ...".
  void decline(const llvm::Twine &Why) {
    if (Reason.empty())
      Reason = Why.str();
  }

  bool isDeclined() const { return !Reason.empty(); }
  llvm::StringRef reason() const { return Reason; }
  llvm::ArrayRef<clang::FixItHint> edits() const {
    return isDeclined() ? llvm::ArrayRef<clang::FixItHint>() : Edits;
  }

private:
  llvm::SmallVector<clang::FixItHint> Edits;
  std::string Reason;
  bool MayChangeQuoted = false;
};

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

  void replace(Fix &F, clang::SourceRange Tokens, const llvm::Twine &New) const;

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
