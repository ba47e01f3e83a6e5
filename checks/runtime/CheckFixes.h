// Fixes that put a status into the project's checking macro.

#ifndef CUDA_TIDY_RUNTIME_CHECKFIXES_H
#define CUDA_TIDY_RUNTIME_CHECKFIXES_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// Wraps the statement \p Call, whose status is dropped.
Fix checkCall(Unit &U, const Function &F, const clang::CallExpr &Call,
              llvm::ArrayRef<llvm::StringRef> Named);

/// Adds a check of the last error after the statement \p Launch.
Fix checkLaunch(Unit &U, const Function &F, const clang::CallExpr &Launch,
                llvm::ArrayRef<llvm::StringRef> Named);

} // namespace cuda_tidy

#endif
