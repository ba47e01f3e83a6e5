#include "runtime/TensorInputs.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/Origins.h"
#include "analysis/tensors/Shapes.h"
#include "runtime/KernelAccess.h"

using namespace clang;

namespace cuda_tidy {

static const FunctionDecl *usersCalleeOf(Unit &U, const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && U.toolkit().isUserCode(Callee->getLocation()) &&
                 !isOfTorch(*Callee)
             ? Callee
             : nullptr;
}

/// Whether \p Argument of \p Call is a tensor on the CPU, or the data of one. A
/// pointer is followed into the bodies of this unit by other means.
static bool isOnCpu(Unit &U, const Use &Argument, const CallExpr &Call) {
  Tensors &All = U.get<Tensors>();
  const QualType Type = Argument.At->getType();
  if (isTensor(Type))
    return All.spaceOf(Argument, {Argument.In, &Call}) == Space::Pageable;
  const std::optional<DataUse> Data =
      Type->isPointerType() && !U.code().find(Call.getDirectCallee()) &&
              !isa<CUDAKernelCallExpr>(Call)
          ? All.dataBehind(Argument)
          : std::nullopt;
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.getDirectCallee());
  const auto Registers = [&](const Use &Place) {
    const ApiFunction *Api = apiOf(*cast<CallExpr>(Place.At), U.toolkit());
    return Api && Api->Does == Action::Registers;
  };
  // The data of `empty({0})` are null, which stands for no tensor.
  const auto IsZero = [&](const Expr *E) {
    return isNullPointer(*E, U.context());
  };
  return Data && !(Method && Method->isVirtual()) &&
         llvm::none_of(extentsOf(U, Data->tensor()), IsZero) &&
         llvm::none_of(U.get<Nests>().all<CallExpr>(outermostOf(*Argument.In)),
                       Registers) &&
         All.spaceOf(Data->tensor(), {Data->In, Data->Call}) == Space::Pageable;
}

std::vector<TensorInputs::Doubt> TensorInputs::doubtsIn(const Function &F) {
  std::vector<Doubt> Found;
  for (const Stmt *S : F.statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    const FunctionDecl *Callee = usersCalleeOf(U, Call);
    for (const auto [Index, Argument] :
         llvm::enumerate(explicitArguments(Call)))
      if (Callee && isOnCpu(U, {&F, Argument}, Call))
        if (const Clause Unless{"", false, {about(*Callee, Index)}};
            !holds(Unless))
          Found.push_back({{&F, Argument}, Unless});
  }
  return Found;
}

/// Whether every run of \p F has a kernel go through \p Pointer.
static bool launchesWith(Unit &U, const Function &F,
                         const ParmVarDecl &Pointer) {
  const EventGraph *Own = U.get<EventGraphs>().of(F);
  if (!Own)
    return false;
  GuardSearch AnyTest([](const Function &, const Guard &) { return true; });
  for (const Event &E : Own->events()) {
    if (E.does(Action::Registers))
      return false;
    for (const MemoryUse &Use : E.Uses)
      if (const Region *Base = Use.Where.Base;
          E.What == Event::Launch && !E.Inner && Use.Where.isExact() &&
          Base->What == Region::Given && Base->Parent->Decl == &Pointer &&
          U.get<KernelAccess>().find(E, Use) && !AnyTest.finds(F, *E.At) &&
          U.get<Nests>().covers({&F, E.At}, {&F, F.decl().getBody()}))
        return true;
  }
  return false;
}

std::vector<Clause> TensorInputs::clausesOf(const Function &F, unsigned Index) {
  if (Index < F.decl().getNumParams())
    if (const ParmVarDecl &Given = *F.decl().getParamDecl(Index);
        Given.getType()->isPointerType())
      return {{"", !launchesWith(U, F, Given)}};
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
      if (Others.exists() && F.runsOnHost() &&
          (isTensor(Parameter->getType()) ||
           Parameter->getType()->isPointerType()) &&
          isCalledByDeclaration(F))
        about(F.decl(), Index);
  definePending();
}

} // namespace cuda_tidy
