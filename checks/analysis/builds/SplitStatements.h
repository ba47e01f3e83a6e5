// Statements that an inactive branch adds to.

#ifndef CUDA_TIDY_ANALYSIS_BUILDS_SPLITSTATEMENTS_H
#define CUDA_TIDY_ANALYSIS_BUILDS_SPLITSTATEMENTS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// Declines \p Edits if the preprocessor chooses a part of the full expression
/// or the declaration around \p E.
void requireWholeStatement(Unit &U, const Function &F, const clang::Expr &E,
                           Fix &Edits);

/// Declines \p Edits if another build takes the value of the statement \p S, as
/// after `#ifdef X`, `status =`, `#endif`.
void requireOwnStatement(Unit &U, const Function &F, const clang::Stmt &S,
                         Fix &Edits);

/// Whether a second statement may stand beside \p S with no braces added, in
/// every build. It may not after `#ifdef X`, `if (on)`, `#endif`.
bool isInBlock(Unit &U, const Function &F, const clang::Stmt &S);

} // namespace cuda_tidy

#endif
