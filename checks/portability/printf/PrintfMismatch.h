// Arguments that their conversion misreads, and the conversion that suits them.

#ifndef CUDA_TIDY_PORTABILITY_PRINTF_PRINTFMISMATCH_H
#define CUDA_TIDY_PORTABILITY_PRINTF_PRINTFMISMATCH_H

#include "portability/printf/PrintfFix.h"

namespace cuda_tidy {

/// A value as it lies in printf's buffer, after the default promotions.
struct PrintfValue {
  enum Kind : uint8_t { Integer, Floating, Pointer, Object };
  Kind What;
  uint64_t Bits;

  /// As in "a 32-bit integer".
  std::string describe() const;
};

struct Mismatch {
  const FormatCall::Conversion *Conversion;
  /// Of the argument, which may be the one for a `*`.
  unsigned Index;
  PrintfValue Read, Given;
};

/// \p Call must have an argument for each conversion.
llvm::SmallVector<Mismatch> findMismatches(const clang::ASTContext &Context,
                                           const FormatCall &Call);

/// Mends every mismatch of \p Site, or none.
Fix mismatchFix(Unit &U, FormatSite Site);

} // namespace cuda_tidy

#endif
