// The user's calls of the toolkit's atomics, and fallbacks written for them.

#ifndef CUDA_TIDY_PORTABILITY_ATOMICS_ATOMICCALLS_H
#define CUDA_TIDY_PORTABILITY_ATOMICS_ATOMICCALLS_H

#include "analysis/code/Unit.h"
#include "arch/Atomics.h"

namespace cuda_tidy {

/// A call by an atomic's name, whether or not clang could resolve it.
struct AtomicCall {
  AtomicOverload Overload;
  /// The type that the address points to, as the source names it.
  clang::QualType Pointee;
  /// The variable or field in `p`, `p + i`, `&p[i]` or `&s.x`, or null.
  const clang::DeclaratorDecl *Base;
  const clang::FunctionDecl *Caller;
  /// Null if the call is in an instantiation that clang gave up on; the
  /// expressions are then the template's.
  const Function *In;
  const clang::Expr *Whole;
  /// The name, with its qualifier.
  const clang::Expr *Callee;
  llvm::SmallVector<const clang::Expr *, 3> Arguments;
  /// The overload of the user's own, or of a library's, that takes the call.
  const clang::FunctionDecl *ServedBy = nullptr;
};

/// A definition with the name and parameters of a toolkit's overload.
struct AtomicFallback {
  AtomicOverload Overload;
  const clang::FunctionDecl *Definition;
};

class AtomicCalls {
public:
  explicit AtomicCalls(Unit &U);

  llvm::ArrayRef<AtomicCall> calls() const { return Calls; }
  llvm::ArrayRef<AtomicFallback> fallbacks() const { return Fallbacks; }

  /// What decides whether \p Call is compiled as this pass sees it. Skipped
  /// text that may declare an overload for it counts.
  Varies variation(const AtomicCall &Call) const;

private:
  /// What a skipped region may declare; empty members match anything.
  struct HiddenOverload {
    clang::SourceLocation Loc;
    llvm::StringRef Name;
    std::optional<AtomicType> Type;
  };

  void addCall(const Function &F, const clang::Stmt &S);
  void addCallsOfFailed(const clang::FunctionDecl &Instantiation);
  void addFallback(const clang::FunctionDecl &Definition);
  void scanSkipped(clang::SourceRange Range);

  Unit &U;
  std::vector<AtomicCall> Calls;
  std::vector<AtomicFallback> Fallbacks;
  std::vector<HiddenOverload> Hidden;
};

} // namespace cuda_tidy

#endif
