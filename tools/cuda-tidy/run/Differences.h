// What sets two sides apart, beside the user's tokens. Only a parse can tell
// whether it matters, so the sides are first grouped without it.

#ifndef CUDA_TIDY_RUN_DIFFERENCES_H
#define CUDA_TIDY_RUN_DIFFERENCES_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

struct Differences {
  /// The library headers whose tests of the target decide what a name in the
  /// user's code means.
  std::vector<std::string> Headers;
  /// Whether the code does more with `f(__CUDA_ARCH__)` than to print it.
  bool ReadsTargetNumber = false;

  /// False if \p More has nothing new.
  bool add(const Differences &More);
};

inline auto fields(Differences &D) {
  return std::tie(D.Headers, D.ReadsTargetNumber);
}

/// Finds each `__CUDA_ARCH__` in the user's code that is a whole argument.
class TargetNumbers {
public:
  explicit TargetNumbers(Unit &U) : U(U) {}

  /// To be called with each token. True if it is the target's number.
  bool read(const clang::Token &Tok);

  std::vector<clang::SourceLocation> Arguments;
  /// How many others there are.
  unsigned Operands = 0;

private:
  Unit &U;
  clang::tok::TokenKind Previous = clang::tok::unknown;
  bool WasArgument = false;
};

/// Call when \p U has been parsed.
Differences differencesIn(Unit &U, const TargetNumbers &Numbers);

} // namespace cuda_tidy

#endif
