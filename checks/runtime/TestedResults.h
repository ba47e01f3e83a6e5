// Whether the code notices a failed call by what it did not write.

#ifndef CUDA_TIDY_RUNTIME_TESTEDRESULTS_H
#define CUDA_TIDY_RUNTIME_TESTEDRESULTS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// Holds for `cudaMalloc(&d, n); if (d) ...`, in \p F or in its callers, and
/// for a result whose default value is meant to outlive a failure.
bool isFailureHandled(Unit &U, const Function &F, const clang::CallExpr &Call);

/// Whether \p F tests a pointer that \p Call returns, or sets by an argument.
bool isPointerTested(Unit &U, const Function &F, const clang::CallExpr &Call);

/// The comparison, negation or condition that tests \p E, or null.
const clang::Stmt *testOf(const Function &F, const clang::Expr &E);

/// The branch that runs if \p Call fails; null if the code just goes on. None
/// if the status is not tested, or only by a macro.
std::optional<const clang::Stmt *> handlerOf(const Function &F,
                                             const clang::CallExpr &Call);

/// The variable or field that \p E is assigned to or initialises, or null.
const clang::ValueDecl *receiverOf(const Function &F, const clang::Expr &E);

} // namespace cuda_tidy

#endif
