#include "runtime/TensorInputs.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/Origins.h"
#include "analysis/tensors/Tensors.h"

using namespace clang;

namespace cuda_tidy {

static const FunctionDecl *usersCalleeOf(Unit &U, const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && U.toolkit().isUserCode(Callee->getLocation()) &&
                 !isOfTorch(*Callee)
             ? Callee
             : nullptr;
}

std::vector<TensorInputs::Doubt> TensorInputs::doubtsIn(const Function &F) {
  std::vector<Doubt> Found;
  for (const Stmt *S : F.statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    const FunctionDecl *Callee = usersCalleeOf(U, Call);
    for (const auto [Index, Argument] :
         llvm::enumerate(explicitArguments(Call)))
      if (Callee && isTensor(Argument->getType()) &&
          U.get<Tensors>().spaceOf({&F, Argument}, {&F, &Call}) ==
              Space::Pageable)
        if (const Clause Unless{"", false, {about(*Callee, Index)}};
            !holds(Unless))
          Found.push_back({{&F, Argument}, Unless});
  }
  return Found;
}

std::vector<Clause> TensorInputs::clausesOf(const Function &F, unsigned Index) {
  std::vector<Clause> All{{"", true}};
  Nests &Text = U.get<Nests>();
  // One that asks where its tensors lie has a way for the CPU, or refuses it.
  if (Index >= F.decl().getNumParams() ||
      !U.get<Tensors>().keepsItsShape(*F.decl().getParamDecl(Index)) ||
      llvm::any_of(Text.all<CallExpr>(F), [](const Use &Call) {
        return frameworkCalledBy(Call.At) == Framework::TestsForCuda;
      }))
    return All;
  const ParmVarDecl *Tensor = F.decl().getParamDecl(Index);
  const auto AlwaysRuns = [&](const Use &Place) {
    return Text.covers(Place, {&F, F.decl().getBody()});
  };
  for (const Function *Each : Text.membersOf(F))
    if (const EventGraph *Own = U.get<EventGraphs>().of(*Each))
      for (const Event &E : Own->events())
        for (const MemoryUse &Use : E.Uses)
          if (const Region *Origin = U.get<Origins>().of(Use.Where);
              E.What == Event::Launch && Origin &&
              Origin->What == Region::Tensor && Origin->Decl == Tensor &&
              AlwaysRuns({Each, E.At}))
            return {{}};
  for (const Use &Place : U.get<Tensors>().callsOn(*Tensor)) {
    const auto &Call = *cast<CallExpr>(Place.At);
    for (const auto [At, Argument] : llvm::enumerate(explicitArguments(Call)))
      if (usersCalleeOf(U, Call) && variableIn(*Argument) == Tensor &&
          AlwaysRuns(Place))
        All.push_back({"", false, {about(*Call.getDirectCallee(), At)}});
  }
  return All;
}

void TensorInputs::tellOtherFiles() {
  for (const Function &F : U.code().functions())
    for (const auto [Index, Parameter] : llvm::enumerate(F.decl().parameters()))
      if (Others.exists() && isTensor(Parameter->getType()) &&
          isCalledByDeclaration(F))
        about(F.decl(), Index);
  definePending();
}

} // namespace cuda_tidy
