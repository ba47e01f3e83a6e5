// A stock check knows nothing of inactive code, so it would comment out a
// parameter that only an `assert` reads, or rename half of a function's uses.

#ifndef CUDA_TIDY_RUN_INACTIVENAMES_H
#define CUDA_TIDY_RUN_INACTIVENAMES_H

#include "analysis/code/Unit.h"
#include "parse/Frontend.h"
#include "run/Finding.h"

namespace cuda_tidy {

class InactiveNames {
public:
  InactiveNames(Unit &U, Frontend &Clang);

  /// A name that the message of \p F quotes and that inactive code spells;
  /// empty if there is none.
  llvm::StringRef concerning(const Finding &F) const;

private:
  /// A local variable or a parameter, and the function that it belongs to.
  struct Local {
    Span Function;
    bool IsNamedThere;
  };

  llvm::StringMap<std::vector<Local>> Names;
};

} // namespace cuda_tidy

#endif
