// What the branches of a library's header hold that this side has skipped.
// There is no AST for them, so it goes by the tokens.

#ifndef CUDA_TIDY_RUN_SKIPPEDTEXT_H
#define CUDA_TIDY_RUN_SKIPPEDTEXT_H

#include "analysis/code/Unit.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_tidy {

struct SkippedText {
  SkippedText(Unit &U, clang::FileID Header, const RangeSet &Skipped);

  /// The functions and templates that they may declare, and the classes that
  /// they may add to.
  llvm::StringSet<> Names;
  bool HasOperator = false, HasAssertion = false, HasError = false;
};

} // namespace cuda_tidy

#endif
