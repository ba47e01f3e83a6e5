// Invariants of the analyses. LLVM's libraries are built without assertions,
// and so are we; CUDA_TIDY_ASSERTIONS turns these on in the same binary.

#ifndef CUDA_TIDY_ANALYSIS_CODE_ASSERTIONS_H
#define CUDA_TIDY_ANALYSIS_CODE_ASSERTIONS_H

#include "llvm/Support/ErrorHandling.h"
#include <cstdlib>

namespace cuda_tidy {

inline void assertThat(bool Holds, const char *Invariant) {
  if (!Holds && std::getenv("CUDA_TIDY_ASSERTIONS"))
    llvm::reportFatalInternalError(Invariant);
}

} // namespace cuda_tidy

#endif
