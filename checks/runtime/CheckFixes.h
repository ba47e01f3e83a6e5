// Fixes that put a status into the project's checking macro.

#ifndef CUDA_TIDY_RUNTIME_CHECKFIXES_H
#define CUDA_TIDY_RUNTIME_CHECKFIXES_H

#include "analysis/Unit.h"

namespace cuda_tidy {

/// Wraps the statement \p Call, whose status is dropped.
Fix checkCall(Unit &U, const Function &F, const clang::CallExpr &Call,
              llvm::ArrayRef<llvm::StringRef> Named);

/// Adds a check of the last error after the statement \p Launch.
Fix checkLaunch(Unit &U, const Function &F, const clang::CallExpr &Launch,
                llvm::ArrayRef<llvm::StringRef> Named);

/// Why a failure of \p Call may be harmless today, and fatal once checked; or
/// null.
const char *doubtAboutChecking(Unit &U, const Function &F,
                               const clang::Expr &Call);

/// Whether \p S may be followed by a second statement with no braces added.
bool isInBlock(const Function &F, const clang::Stmt &S);

} // namespace cuda_tidy

#endif
