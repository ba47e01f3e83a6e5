// Chooses how a fix names single precision in a given place.

#ifndef CUDA_TIDY_PRECISION_FLOATSPELLING_H
#define CUDA_TIDY_PRECISION_FLOATSPELLING_H

#include "analysis/value/DoubleExpressions.h"

namespace cuda_tidy {

/// One expression of the source, as one instantiation or expansion has it.
struct Occurrence {
  const Function *In;
  DoubleExpression Expression;
};

struct FloatSpelling {
  llvm::StringRef Name;
  clang::QualType Type;
};

/// "float", or the template parameter, typedef or macro that stands for it, so
/// that a build in double loses nothing. None if no name suits all of \p Site.
std::optional<FloatSpelling> floatSpelling(Unit &U, const Occurrence &Reported,
                                           llvm::ArrayRef<Occurrence> Site);

} // namespace cuda_tidy

#endif
