// Proves that a value is the same in all lanes of each warp.

#ifndef CUDA_TIDY_PORTABILITY_INTRINSICS_WARPUNIFORMITY_H
#define CUDA_TIDY_PORTABILITY_INTRINSICS_WARPUNIFORMITY_H

#include "analysis/value/Facts.h"

namespace cuda_tidy {

/// It takes the callers in sight for all, so the asker must know that they are.
class WarpUniformity {
public:
  explicit WarpUniformity(Unit &U) : U(U) {}

  /// Whether all lanes that enter \p F take the same branches around \p S.
  bool isUnderUniformBranches(const Function &F, const clang::Stmt &S);

  /// The kernels whose launches it has relied on, and that other files can
  /// launch too.
  llvm::SmallVector<const clang::FunctionDecl *> SharedKernels;

private:
  /// What all launches that lead to a function have in common.
  struct Blocks {
    /// Then `threadIdx.x` counts up from a multiple of 32 in each warp.
    bool HaveWholeRows = false, AreLinear = false;
    int64_t WidthStride = 1;
  };
  const Blocks &blocksOf(const Function &F);

  bool isUniform(const Function &F, const clang::Expr *E);
  std::optional<Fact> factOf(const Function &F, const clang::Expr &Whole,
                             const Term &T, Facts &Known);
  bool isAlignedRun(const Function &F, const Term &T, Facts &Known);
  bool changesAlike(const clang::VarDecl &Variable);

  Unit &U;
  std::map<const Function *, Blocks> Launched;
  /// Variables that are taken to be uniform while their changes are judged.
  llvm::SmallPtrSet<const clang::VarDecl *, 4> Assumed;
  unsigned Steps = 0;
};

} // namespace cuda_tidy

#endif
