// The calls inside asserts, which a build with NDEBUG leaves out of the AST.

#ifndef CUDA_TIDY_RUNTIME_ASSERTEDCALLS_H
#define CUDA_TIDY_RUNTIME_ASSERTEDCALLS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

class AssertedCalls : public clang::PPCallbacks {
public:
  struct Call {
    llvm::StringRef Name;
    clang::SourceLocation Loc;
  };

  /// Starts to watch. The preprocessor owns the result.
  static const AssertedCalls &of(clang::Preprocessor &PP);

  /// Those that return a status and do more than ask, unless a macro makes the
  /// same call outside the assert.
  std::vector<Call> withEffects(Unit &U) const;

  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &,
                    clang::SourceRange,
                    const clang::MacroArgs *Arguments) override;

private:
  std::vector<Call> All;
};

} // namespace cuda_tidy

#endif
