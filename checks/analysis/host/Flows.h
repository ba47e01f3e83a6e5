// The flow of each function, computed once, callees first.

#ifndef CUDA_TIDY_ANALYSIS_HOST_FLOWS_H
#define CUDA_TIDY_ANALYSIS_HOST_FLOWS_H

#include "analysis/Gaps.h"
#include "analysis/Values.h"
#include "analysis/host/Flow.h"

namespace cuda_tidy {

class Flows {
public:
  explicit Flows(Unit &U);

  /// Null if \p F is past a limit, or is still being analysed.
  const Flow *of(const Function &F);

  /// The functions that only the host runs and that have a flow. Empty if the
  /// unit has nothing to do with CUDA.
  llvm::ArrayRef<std::pair<const Function *, const Flow *>> onHost();

  /// Whether a choice decides if \p S runs. A test for an error or for null is
  /// none, and neither is a loop.
  bool isOptional(const Function &F, const clang::Stmt &S);

  /// Whether \p A and \p B are not under two separate choices, which might
  /// exclude each other.
  bool runTogether(const Function &F, const clang::Stmt &A,
                   const clang::Stmt &B);

  /// Called when the flow of \p Caller has to do without that of \p Callee.
  void noteUnfollowed(const Function &Caller, const Function &Callee);

  void noteGap(const Function &F, GapCause Cause) {
    if (Unfinished.empty() || Unfinished.back().In != &F ||
        Unfinished.back().Cause != Cause)
      Unfinished.push_back({&F, Cause});
  }

  /// Of the flows so far, where they have to do with CUDA.
  llvm::ArrayRef<Gap> gaps() const { return Unfinished; }

  Regions &regions() { return Memory; }

private:
  bool reachesCuda(const Function &F);
  bool isChoice(const Function &F, const clang::Expr &Condition);
  const clang::Stmt *branchAround(const Function &F, const clang::Stmt &S);

  Unit &U;
  Regions Memory;
  GuardSearch Choices;
  llvm::DenseMap<const Function *, std::unique_ptr<Flow>> Known;
  std::optional<std::vector<std::pair<const Function *, const Flow *>>> Host;
  llvm::DenseSet<const Function *> Failed;
  std::vector<Gap> Unfinished;
  std::optional<llvm::DenseSet<const Function *>> ReachingCuda;
  unsigned Depth = 0;
};

} // namespace cuda_tidy

#endif
