// Finds the uses of removed APIs, whether or not the toolkit still has them.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_REMOVEDUSES_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_REMOVEDUSES_H

#include "analysis/code/Unit.h"
#include "arch/RemovedApis.h"

namespace cuda_tidy {

struct RemovedUse {
  const RemovedApi *Api;
  /// The name itself, or the use of the macro whose body holds it.
  clang::SourceLocation Loc;
  clang::SourceLocation Spelling;
  /// Whether the user has given the replacement's name a meaning of their own.
  bool IsReplacementTaken = false;
};

/// Tokens find the candidates, as errors leave holes in the AST. What the AST
/// does hold overrules them. Uses that a version test keeps from the release
/// concerned are left out.
std::vector<RemovedUse> findRemovedUses(Unit &U);

} // namespace cuda_tidy

#endif
