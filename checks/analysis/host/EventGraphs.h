// The flow of each function, computed once, callees first.

#ifndef CUDA_TIDY_ANALYSIS_HOST_EVENTGRAPHS_H
#define CUDA_TIDY_ANALYSIS_HOST_EVENTGRAPHS_H

#include "analysis/code/Gaps.h"
#include "analysis/host/EventGraph.h"
#include "analysis/value/Values.h"

namespace cuda_tidy {

class EventGraphs {
public:
  explicit EventGraphs(Unit &U);

  /// Null if \p F is past a limit, or is still being analysed.
  const EventGraph *of(const Function &F);

  /// The functions that only the host runs and that have a flow. Empty if the
  /// unit has nothing to do with CUDA.
  llvm::ArrayRef<std::pair<const Function *, const EventGraph *>> onHost();

  /// Whether a choice decides if \p S runs. A test for an error, for null or
  /// for no work is none, and neither is a loop.
  bool isOptional(const Function &F, const clang::Stmt &S);

  /// The arm of such a choice that holds \p S, or null.
  const clang::Stmt *branchAround(const Function &F, const clang::Stmt &S);

  /// Whether \p Condition is more than a test for an error or for null.
  bool isChoice(const Function &F, const clang::Expr &Condition);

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

  Unit &U;
  Regions Memory;
  GuardSearch Choices;
  llvm::DenseMap<const Function *, std::unique_ptr<EventGraph>> Known;
  std::optional<std::vector<std::pair<const Function *, const EventGraph *>>>
      Host;
  llvm::DenseSet<const Function *> Failed;
  std::vector<Gap> Unfinished;
  std::optional<llvm::DenseSet<const Function *>> ReachingCuda;
  unsigned Depth = 0;
};

} // namespace cuda_tidy

#endif
