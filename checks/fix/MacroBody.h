// What a checking macro's body needs from the place where it is used.

#ifndef CUDA_TIDY_FIX_MACROBODY_H
#define CUDA_TIDY_FIX_MACROBODY_H

#include "analysis/builds/InactiveCode.h"

namespace cuda_tidy {

/// Read from tokens, since a macro that is yet to be used has left no AST.
struct MacroBody {
  /// The body of \p Name at \p At, with the user's macros in it: first as this
  /// build has it, then with each definition of an inactive branch in its turn.
  static std::vector<MacroBody> inEveryBuild(Unit &U, llvm::StringRef Name,
                                             clang::SourceLocation At);

  /// It takes one argument and evaluates it once, whatever happens.
  bool EvaluatesOnce = false;
  bool IsVariadic = false;
  /// With a semicolon it is one statement, and no `else` can attach to it.
  bool IsOneStatement = false;
  /// It declares, assigns or jumps in a way that reaches outside itself.
  bool Leaks = false;
  bool ReturnsNothing = false, ReturnsValue = false, ReturnsOwnLocal = false;
  bool Throws = false;
  llvm::SmallVector<llvm::StringRef> Locals;
  /// The other names that it uses, each split at `::`.
  llvm::SmallVector<llvm::SmallVector<llvm::StringRef, 2>> Names;
};

} // namespace cuda_tidy

#endif
