// Proves that all lanes of a warp reach a statement together.

#ifndef CUDA_TIDY_PORTABILITY_INTRINSICS_WHOLEWARP_H
#define CUDA_TIDY_PORTABILITY_INTRINSICS_WHOLEWARP_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

struct WarpProof {
  bool Holds = false;
  /// Whether any kernel of this unit leads there.
  bool IsReached = false;
  /// Whether the way leads through a header, which other files may call too.
  bool CrossesHeader = false;
  /// The kernels whose blocks matter, and that other files can launch too.
  llvm::SmallVector<const clang::FunctionDecl *> SharedKernels = {};
};

WarpProof proveWholeWarp(Unit &U, const Function &F, const clang::Stmt &S);

} // namespace cuda_tidy

#endif
