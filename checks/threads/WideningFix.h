// Computes a sum of products in 64 bits from its start.

#ifndef CUDA_TIDY_THREADS_WIDENINGFIX_H
#define CUDA_TIDY_THREADS_WIDENINGFIX_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

struct WrappingSum {
  llvm::SmallVector<const clang::BinaryOperator *> Products;
  /// An unsigned part that may stand for a negative number, by wrapping.
  bool ReliesOnWrapping = false;
  /// Whether the sum may fall below 0 by a minus, or by a signed term.
  bool Subtracts = false, AddsSigned = false;
};

/// \p Cast widens \p Sum too late. The fix is declined unless every guard keeps
/// its meaning.
Fix wideningFix(Unit &U, const Function &F, const clang::CastExpr &Cast,
                const WrappingSum &Sum);

} // namespace cuda_tidy

#endif
