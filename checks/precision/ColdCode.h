// Code of a kernel that takes next to none of its time.

#ifndef CUDA_TIDY_PRECISION_COLDCODE_H
#define CUDA_TIDY_PRECISION_COLDCODE_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// Whether \p S is in a kernel's own body and in none of its loops, while one
/// thread of a block runs it, or the kernel does its work in a loop.
bool isCold(Unit &U, const Function &F, const clang::Stmt &S);

} // namespace cuda_tidy

#endif
