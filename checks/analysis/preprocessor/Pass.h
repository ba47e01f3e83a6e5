// Which targets one parse of a file can speak for.

#ifndef CUDA_TIDY_ANALYSIS_PREPROCESSOR_PASS_H
#define CUDA_TIDY_ANALYSIS_PREPROCESSOR_PASS_H

#include "analysis/code/Unit.h"
#include "arch/TargetSpec.h"

namespace cuda_tidy {

/// The compilations that are known to see exactly what a pass sees.
struct Coverage {
  bool Host = false;
  TargetList Targets;
};

class Pass {
public:
  /// Without \p Known, the pass works out from the guards what it can vouch
  /// for.
  Pass(Unit &U, const TargetSpec &Spec, std::optional<Coverage> Known);

  ToolkitVersion toolkit() const { return Toolkit; }

  /// Every target of the project. A fix must suit them all.
  const TargetList &allTargets() const { return All; }

  /// The same, or each of the toolkit's if nothing has named any.
  TargetList possibleTargets() const;

  /// The targets that certainly compile code that varies by \p Reason as this
  /// pass sees it.
  TargetList targetsWhere(Varies Reason) const;

  /// The same question for the host.
  bool isSeenByHost(Varies Reason) const;

  /// The targets that certainly run \p S. Empty for host code.
  TargetList targetsAt(const Function &F, const clang::Stmt &S) const;

  /// Whether the host certainly runs \p S.
  bool isOnHost(const Function &F, const clang::Stmt &S) const;

private:
  Unit &U;
  ToolkitVersion Toolkit;
  TargetList All;
  Coverage Own;
  bool IsExact;
};

} // namespace cuda_tidy

#endif
