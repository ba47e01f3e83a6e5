// --explain: what one check does.

#ifndef CUDA_TIDY_MANUAL_EXPLAIN_H
#define CUDA_TIDY_MANUAL_EXPLAIN_H

#include "llvm/Support/Error.h"

namespace cuda_tidy {

/// Prints our page for \p Check, or the address of LLVM's. The error for an
/// unknown name gives the nearest one.
llvm::Error explainCheck(llvm::StringRef Check, llvm::raw_ostream &Out);

} // namespace cuda_tidy

#endif
