// Calls of the host APIs, and the statuses that they return.

#ifndef CUDA_TIDY_ANALYSIS_HOST_APICALLS_H
#define CUDA_TIDY_ANALYSIS_HOST_APICALLS_H

#include "analysis/code/UserCode.h"
#include "models/Api.h"

namespace cuda_tidy {

/// The table's row for \p Call, or null.
const ApiFunction *apiOf(const clang::CallExpr &Call,
                         const ToolkitHeaders &Toolkit);

/// The library whose status has this type, or null.
const Library *libraryOf(clang::QualType Type);

/// The same for a value before its conversions. In C, an enumerator is an int.
const Library *libraryOf(const clang::Expr &Value);

bool takesStatus(const clang::FunctionDecl &Callee);

/// The library whose status \p Callee returns, unless it also takes one: such a
/// function checks or translates the status that it is given.
const Library *statusReturnedBy(const clang::FunctionDecl *Callee);

bool isStream(clang::QualType Type);

/// Whether \p Argument is a stream that is neither 0 nor left to its default.
bool namesStream(const clang::Expr &Argument, clang::ASTContext &Context);

/// The nearest statement around \p E that is more than parentheses or an
/// implicit conversion.
const clang::Stmt *userOf(const Function &F, const clang::Expr &E);

/// The cast to void that takes the value of \p E, or null.
const clang::CastExpr *voidCastOf(const Function &F, const clang::Expr &E);

/// Whether nothing takes the value of \p E, not even a cast to void.
bool isDropped(const Function &F, const clang::Expr &E);

/// Whether \p S is a whole statement of a block, a branch or a loop's body.
bool isStatement(const Function &F, const clang::Stmt &S);

} // namespace cuda_tidy

#endif
