// Adds an `#include` to the user's file.

#ifndef CUDA_TIDY_FIX_INCLUDES_H
#define CUDA_TIDY_FIX_INCLUDES_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// Whether the file of \p Loc has an `#include` after it, in any branch.
bool hasIncludeAfter(Unit &U, clang::SourceLocation Loc);

/// Has each build that compiles \p Use, which is in a file, include \p Header.
void addInclude(Unit &U, Fix &F, clang::SourceLocation Use,
                llvm::StringRef Header);

} // namespace cuda_tidy

#endif
