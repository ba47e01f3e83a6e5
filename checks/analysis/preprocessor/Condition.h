// Evaluates the condition of an `#if` whose macros have been expanded.

#ifndef CUDA_TIDY_ANALYSIS_PREPROCESSOR_CONDITION_H
#define CUDA_TIDY_ANALYSIS_PREPROCESSOR_CONDITION_H

#include "analysis/preprocessor/Variants.h"

namespace cuda_tidy {

struct Verdict {
  int64_t Number = 0;
  /// Whether it rests on comparing a macro that the build leaves undefined.
  bool ComparesUndefined = false;
  llvm::SmallVector<Comparison, 0> Comparisons;
};

/// None if \p Text is more than arithmetic, as with `__has_include`.
std::optional<Verdict> evaluateCondition(llvm::ArrayRef<TextToken> Text,
                                         const Build &B);

/// The value of an integer literal.
std::optional<int64_t> integerOf(const TextToken &W);

bool isComparison(const TextToken &W);

} // namespace cuda_tidy

#endif
