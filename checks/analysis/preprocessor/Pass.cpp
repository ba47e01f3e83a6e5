#include "analysis/preprocessor/Pass.h"
#include "Protocol.h"

using namespace clang;

namespace cuda_tidy {

static TargetList targetsOfCommand(Preprocessor &PP, ToolkitVersion Toolkit) {
  TargetList Targets;
  for (const unsigned Macro : macroIntegers(PP, "__CUDA_ARCH_LIST__"))
    addTargets(Targets, Target{Macro / 10});
  // Clang passes its own default on as if the command had asked for it.
  constexpr Target ClangDefault{52};
  if (Targets.empty() || Targets == TargetList{ClangDefault})
    return {defaultTarget(Toolkit)};
  return Targets;
}

static Coverage ownCoverage(Preprocessor &PP, const TargetList &All) {
  Coverage Own;
  Own.Host = !PP.getLangOpts().CUDAIsDevice;
  const SmallVector<unsigned> Arch = macroIntegers(PP, "__CUDA_ARCH__");
  for (const Target T : All)
    if (!Own.Host && llvm::is_contained(Arch, T.archMacro()))
      Own.Targets.push_back(T);
  return Own;
}

Pass::Pass(Unit &U, const TargetSpec &Spec, std::optional<Coverage> Known)
    : U(U), Toolkit(U.toolkit().version()),
      All(Spec.empty() ? targetsOfCommand(U.preprocessor(), Toolkit)
                       : Spec.resolve(Toolkit)),
      Own(Known ? *Known : ownCoverage(U.preprocessor(), All)),
      IsExact(Known.has_value()) {}

TargetList Pass::possibleTargets() const {
  return All == TargetList{defaultTarget(Toolkit)} ||
                 U.preprocessor().isMacroDefined(GuessedTargetMacro)
             ? llvm::cantFail(TargetSpec::parse("all")).resolve(Toolkit)
             : All;
}

TargetList Pass::targetsWhere(Varies Reason) const {
  Reason &= Varies::ByPass;
  const bool IsSameForAll =
      !any(Reason) || (Reason == Varies::BySide && !Own.Host);
  return IsSameForAll && !IsExact ? All : Own.Targets;
}

TargetList Pass::targetsAt(const Function &F, const Stmt &S) const {
  if (!F.runsOnDevice())
    return {};
  return IsExact ? Own.Targets : targetsWhere(U.dependence().of(F, S));
}

bool Pass::isSeenByHost(Varies Reason) const {
  return Own.Host || (!IsExact && !any(Reason & Varies::ByPass));
}

bool Pass::isOnHost(const Function &F, const Stmt &S) const {
  return F.runsOnHost() && isSeenByHost(U.dependence().of(F, S));
}

} // namespace cuda_tidy
