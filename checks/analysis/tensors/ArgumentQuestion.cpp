#include "analysis/tensors/ArgumentQuestion.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/tensors/Shapes.h"
#include "analysis/value/Values.h"

using namespace clang;

namespace cuda_tidy {

bool ArgumentQuestion::callsUsersFunction(const CallExpr &Call) const {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  return Callee && !(Method && Method->isVirtual()) && !isOfTorch(*Callee) &&
         !isa<CUDAKernelCallExpr>(Call) &&
         U.toolkit().isUserCode(Callee->getLocation());
}

/// Holds for `t.numel() == 0`.
static bool testsForElements(Unit &U, const Function &F,
                             const Expr &Condition) {
  const auto *Test = dyn_cast<BinaryOperator>(Condition.IgnoreParenImpCasts());
  Values &Known = U.get<Values>();
  return Test && Known.integer(F, {Test->getRHS(), {}}) == 0 &&
         llvm::is_contained(
             {Framework::Count, Framework::Extent},
             frameworkCalledBy(Known.source(F, {Test->getLHS(), {}})));
}

bool ArgumentQuestion::alwaysRuns(const Use &Place, unsigned Depth) {
  EventGraphs &Graphs = U.get<EventGraphs>();
  const auto MayKeepOut = [&](const Function &F, const Guard &G) {
    return F.position(G.Condition) < F.position(Place.At) &&
           !isLoop(F.statementAround(G.Condition)) && !isPrecondition(F, G) &&
           Graphs.isChoice(F, *G.Condition) &&
           !testsForElements(U, F, *G.Condition);
  };
  if (Depth > budget::CallerDepth ||
      Graphs.branchAround(*Place.In, *Place.At) ||
      GuardSearch(MayKeepOut).finds(*Place.In, *Place.At))
    return false;
  // A lambda that has a name may run later than it is written.
  return !Place.In->enclosing() ||
         llvm::all_of(Place.In->uses(), [&](const Use &By) {
           return !isa_and_nonnull<DeclStmt>(By.In->parent(By.At)) &&
                  alwaysRuns(By, Depth + 1);
         });
}

bool ArgumentQuestion::isPlaceholder(const Use &Tensor) {
  return llvm::any_of(extentsOf(U, Tensor), [&](const Expr *Extent) {
    return isNullPointer(*Extent, U.context());
  });
}

std::vector<Clause> ArgumentQuestion::clausesOf(const Function &F,
                                                unsigned Variant) {
  const unsigned Index = Variant / Forms;
  if (Index >= F.decl().getNumParams() || F.hasErrors())
    return {{"", true}};
  return clausesFor(F, *F.decl().getParamDecl(Index), Variant % Forms);
}

void ArgumentQuestion::tellOtherFiles() {
  for (const Function &F : U.code().functions())
    for (const auto [Index, Parameter] : llvm::enumerate(F.decl().parameters()))
      if (Others.exists() && F.runsOnHost() && isCalledByDeclaration(F) &&
          (isTensor(Parameter->getType()) ||
           Parameter->getType()->isPointerType()))
        for (unsigned Form = 0; Form < Forms; ++Form)
          about(F.decl(), Index * Forms + Form);
  definePending();
}

} // namespace cuda_tidy
