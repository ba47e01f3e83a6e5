// Errors that a working program leaves for the next `cudaGetLastError`.

#ifndef CUDA_TIDY_RUNTIME_STALEERRORS_H
#define CUDA_TIDY_RUNTIME_STALEERRORS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// A runtime call that may fail while the program goes on, with nothing to
/// clear its error. Invalid if the unit has none, in any branch.
clang::SourceLocation callThatLeavesError(Unit &U);

} // namespace cuda_tidy

#endif
