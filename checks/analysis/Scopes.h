// What a name that a fix would write means in its place.

#ifndef CUDA_TIDY_ANALYSIS_SCOPES_H
#define CUDA_TIDY_ANALYSIS_SCOPES_H

#include "analysis/Unit.h"

namespace cuda_tidy {

enum class Scope : uint8_t { Undeclared, LocalOrMember, File };

/// What \p Name, split at `::`, means at \p At in \p F.
Scope scopeOf(Unit &U, const Function &F, const clang::Stmt &At,
              llvm::ArrayRef<llvm::StringRef> Name);

} // namespace cuda_tidy

#endif
