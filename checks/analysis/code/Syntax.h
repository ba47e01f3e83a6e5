// Small questions that one node of the AST answers by itself.

#ifndef CUDA_TIDY_ANALYSIS_CODE_SYNTAX_H
#define CUDA_TIDY_ANALYSIS_CODE_SYNTAX_H

#include "clang/AST/Expr.h"

namespace cuda_tidy {

/// Visits \p Root, which may be null, and the parts of each statement for which
/// \p Visit returns true. It does not recurse, so any depth will do.
void walk(const clang::Stmt *Root,
          llvm::function_ref<bool(const clang::Stmt &)> Visit);

/// The arguments that line up with the callee's parameters: all but the object
/// of a member operator.
llvm::ArrayRef<const clang::Expr *>
explicitArguments(const clang::CallExpr &Call);

/// The name that \p E calls, if it is a call that a compile error left
/// unresolved. Empty if what it calls has no plain name.
std::optional<llvm::StringRef> calleeAsWritten(const clang::Expr &E);

/// What \p Type is written in terms of: what a name stands for, or else an
/// element or a pointee. Null if there is nothing more.
clang::QualType innerTypeOf(const clang::Type &Type);

/// Whether \p E is 0, `NULL` or `nullptr`, behind any casts.
bool isNullPointer(const clang::Expr &E, clang::ASTContext &Context);

/// Holds for `member` and `this->member`.
bool isOfThis(const clang::MemberExpr &Member);

/// Whether the two name one variable, or the same fields of it or of `this`.
/// Casts are ignored.
bool nameOnePlace(const clang::Expr &A, const clang::Expr &B);

/// Whether the two are one expression, parentheses and outer casts aside. Its
/// value may have changed between them.
bool areSpelledAlike(const clang::Expr &A, const clang::Expr &B,
                     const clang::ASTContext &Context);

/// The innermost loop of \p F that is or holds \p S; or null.
const clang::Stmt *loopAround(const Function &F, const clang::Stmt &S);

/// Whether a loop holds \p S. A macro's `do { } while (0)` is none.
bool isInLoop(const Function &F, const clang::Stmt *S);

/// The outermost loop of \p F that holds \p S, or else \p S. All of it may run
/// both before and after \p S.
const clang::Stmt &withLoopsAround(const Function &F, const clang::Stmt &S);

/// In bytes; none for a type that has no fixed size.
std::optional<int64_t> sizeOf(clang::QualType Type,
                              const clang::ASTContext &Context);

/// Whether \p Variable is a constant that only its initialiser sets.
bool keepsItsInitialValue(const clang::VarDecl &Variable);

/// Empty if it depends on a template's argument.
inline std::string asmText(const clang::GCCAsmStmt &Asm) {
  return Asm.getAsmStringExpr()->isValueDependent() ? "" : Asm.getAsmString();
}

/// The `x` of `&x`, behind any casts; or null.
const clang::Expr *addressedBy(const clang::Expr &Argument);

} // namespace cuda_tidy

#endif
