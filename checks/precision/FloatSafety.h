// Whether a double expression keeps its meaning in float.

#ifndef CUDA_TIDY_PRECISION_FLOATSAFETY_H
#define CUDA_TIDY_PRECISION_FLOATSAFETY_H

#include "precision/FloatSpelling.h"

namespace cuda_tidy {

/// What the constants make of a node, with 1 for each unknown value.
struct Estimate {
  double InDouble = 1;
  /// The same, with every step rounded to float.
  double InFloat = 1;
  /// Whether nothing in it is unknown.
  bool IsKnown = false;
};

/// One for each node of \p E.
std::vector<Estimate> estimate(Unit &U, const DoubleExpression &E);

/// Declines \p F where float could change more than the last digits.
void declineIfUnsafeInFloat(Unit &U, const Occurrence &O,
                            llvm::ArrayRef<Estimate> Values, Fix &F);

bool usesFastMath(Unit &U);

} // namespace cuda_tidy

#endif
