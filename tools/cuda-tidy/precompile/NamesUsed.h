// Which of the user's macros would have changed a library's text.

#ifndef CUDA_TIDY_PRECOMPILE_NAMESUSED_H
#define CUDA_TIDY_PRECOMPILE_NAMESUSED_H

#include "clang/Lex/Preprocessor.h"

namespace cuda_tidy {

/// Stands for a macro in a list of names. Two that collide only cost time.
uint32_t macroKey(llvm::StringRef Name, bool TakesArguments);

/// Whether \p Names, from NamesUsed::take, has the macro of \p Key.
bool usesMacro(llvm::StringRef Names, uint32_t Key);

/// Any identifier could be a macro without arguments. One with arguments, such
/// as MAX, leaves a template parameter of its name alone.
class NamesUsed : public clang::PPCallbacks {
public:
  explicit NamesUsed(clang::Preprocessor &PP);

  std::string take() const;

private:
  using Loc = clang::SourceLocation;
  using Name = const clang::Token &;
  using Definition = const clang::MacroDefinition &;

  void add(Name Macro) { Called.insert(Macro.getIdentifierInfo()); }

  void MacroDefined(Name Macro, const clang::MacroDirective *) override {
    add(Macro);
  }
  void MacroUndefined(Name Macro, Definition,
                      const clang::MacroDirective *) override {
    add(Macro);
  }
  void MacroExpands(Name Macro, Definition, clang::SourceRange,
                    const clang::MacroArgs *) override {
    add(Macro);
  }
  void Defined(Name Macro, Definition, clang::SourceRange) override {
    add(Macro);
  }
  void Ifdef(Loc, Name Macro, Definition) override { add(Macro); }
  void Ifndef(Loc, Name Macro, Definition) override { add(Macro); }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;
  void Elifdef(Loc, Name Macro, Definition) override { add(Macro); }
  void Elifndef(Loc, Name Macro, Definition) override { add(Macro); }

  clang::Preprocessor &PP;
  const clang::IdentifierInfo *Previous = nullptr;
  /// Followed by a parenthesis, or treated as a macro.
  llvm::DenseSet<const clang::IdentifierInfo *> Called;
};

} // namespace cuda_tidy

#endif
