// What a launch gives its kernel, however the launch is written.

#ifndef CUDA_TIDY_ANALYSIS_CODE_KERNELARGUMENTS_H
#define CUDA_TIDY_ANALYSIS_CODE_KERNELARGUMENTS_H

#include "analysis/code/UserCode.h"

namespace cuda_tidy {

/// Holds for `cudaLaunchKernel` and its like, but not for a user's overload of
/// another form.
bool launchesByFunction(const clang::Stmt *S);

/// Empty if \p Call is no launch, or they are not known. A launch by a function
/// has the objects that it copies, such as the `n` of `void *list[] = {&n}`.
llvm::SmallVector<const clang::Expr *>
kernelArgumentsOf(const Function &F, const clang::CallExpr &Call);

/// The launches by a function that copy \p Object for their kernel.
llvm::SmallVector<const clang::CallExpr *, 1>
launchesCopying(const Function &F, const clang::Expr &Object);

} // namespace cuda_tidy

#endif
