#include "runtime/TensorInputs.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/Origins.h"
#include "analysis/tensors/Shapes.h"
#include "runtime/KernelAccess.h"
#include "runtime/Offloading.h"

using namespace clang;

namespace cuda_tidy {

static const FunctionDecl *usersCalleeOf(Unit &U, const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && U.toolkit().isUserCode(Callee->getLocation()) &&
                 !isOfTorch(*Callee)
             ? Callee
             : nullptr;
}

/// Where \p Argument of \p Call lies, if it is a tensor or the data of one. A
/// pointer is followed into the bodies of this unit by other means.
static Space spaceOfArgument(Unit &U, const Use &Argument,
                             const CallExpr &Call) {
  Tensors &All = U.get<Tensors>();
  const QualType Type = Argument.At->getType();
  if (isTensor(Type))
    return All.spaceOf(Argument, {Argument.In, &Call});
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
                 llvm::none_of(
                     U.get<Nests>().all<CallExpr>(outermostOf(*Argument.In)),
                     Registers)
             ? All.spaceOf(Data->tensor(), {Data->In, Data->Call})
             : Space::Unknown;
}

std::vector<TensorInputs::Doubt> TensorInputs::doubtsIn(const Function &F) {
  std::vector<Doubt> Found;
  for (const Stmt *S : F.statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    const FunctionDecl *Callee = usersCalleeOf(U, Call);
    for (const auto [Index, Argument] :
         llvm::enumerate(explicitArguments(Call))) {
      const Space Lies =
          Callee ? spaceOfArgument(U, {&F, Argument}, Call) : Space::Unknown;
      if (Lies == Space::Unknown)
        continue;
      const bool IsOnGpu = Lies == Space::Device;
      if (const Clause Unless{"", false, {takes(*Callee, Index, IsOnGpu)}};
          !holds(Unless))
        Found.push_back({{&F, Argument}, IsOnGpu, Unless});
    }
  }
  return Found;
}

/// Whether \p Use is of the data of \p Given, a tensor or a pointer.
static bool isOf(Unit &U, const MemoryUse &Use, const ParmVarDecl &Given) {
  if (const Region *Origin = U.get<Origins>().of(Use.Where);
      isTensor(Given.getType()))
    return Origin && Origin->What == Region::Tensor && Origin->Decl == &Given;
  const Region *Base = Use.Where.Base;
  return Base && Base->What == Region::Given && Base->Parent->Decl == &Given;
}

/// Whether a test other than a loop's may keep \p E from running.
static bool isUnderTest(const Event &E) {
  return GuardSearch([](const Function &F, const Guard &G) {
           return !isLoop(F.statementAround(G.Condition));
         })
      .finds(*E.In, *E.At);
}

/// Whether every run of \p F has a kernel go through \p Pointer. A `switch` may
/// choose among several that do.
static bool launchesWith(Unit &U, const Function &F,
                         const ParmVarDecl &Pointer) {
  const EventGraph *Own = U.get<EventGraphs>().of(F);
  if (!Own)
    return false;
  unsigned With = 0, Without = 0;
  GuardSearch AnyTest([](const Function &, const Guard &) { return true; });
  for (const Event &E : Own->events()) {
    if (E.does(Action::Registers))
      return false;
    if (E.What != Event::Launch || E.Inner)
      continue;
    const bool IsUsed = !AnyTest.finds(F, *E.At) &&
                        llvm::any_of(E.Uses, [&](const MemoryUse &Use) {
                          return Use.Where.isExact() && isOf(U, Use, Pointer) &&
                                 U.get<KernelAccess>().find(E, Use);
                        });
    if (IsUsed && U.get<Nests>().covers({&F, E.At}, {&F, F.decl().getBody()}))
      return true;
    ++(IsUsed ? With : Without);
  }
  const auto IsForKernel = [&](const Stmt *Name) {
    return cast<DeclRefExpr>(Name)->getDecl() != &Pointer ||
           llvm::any_of(Own->events(), [&](const Event &E) {
             return E.What == Event::Launch && F.encloses(E.At, Name);
           });
  };
  return With > 1 && Without == 0 &&
         llvm::all_of(F.statementsOf<DeclRefExpr>(), IsForKernel);
}

/// Whether the host goes through \p Given in \p F, under no test.
static bool accessesOnHost(Unit &U, const Function &F,
                           const ParmVarDecl &Given) {
  return !offloads(U, F) &&
         llvm::any_of(U.get<Nests>().membersOf(F), [&](const Function *Each) {
           const EventGraph *Own = U.get<EventGraphs>().of(*Each);
           return Own && Each->runsOnHost() && !Each->runsOnDevice() &&
                  llvm::any_of(Own->events(), [&](const Event &E) {
                    return E.What == Event::Access && !E.Inner &&
                           isOf(U, E.Uses.front(), Given) && !isUnderTest(E) &&
                           !U.get<EventGraphs>().branchAround(*Each, *E.At) &&
                           (Each == &F ||
                            !U.get<EventGraphs>().branchAround(
                                F, *U.get<Nests>().lift({Each, E.At}, F)));
                  });
         });
}

std::vector<Clause> TensorInputs::clausesOf(const Function &F,
                                            unsigned Variant) {
  const unsigned Index = Variant / 2;
  const bool IsOnGpu = Variant % 2;
  if (Index < F.decl().getNumParams())
    if (const ParmVarDecl &Given = *F.decl().getParamDecl(Index);
        Given.getType()->isPointerType())
      return {{"", !(IsOnGpu ? accessesOnHost : launchesWith)(U, F, Given)}};
  std::vector<Clause> All{{"", true}};
  Nests &Text = U.get<Nests>();
  // One that asks where its tensors lie has a way for each side, or refuses
  // one.
  if (Index >= F.decl().getNumParams() ||
      !U.get<Tensors>().keepsItsShape(*F.decl().getParamDecl(Index)) ||
      llvm::any_of(Text.all<CallExpr>(F), [&](const Use &Call) {
        const Framework Does = frameworkCalledBy(Call.At);
        return Does == Framework::TestsForCuda ||
               (IsOnGpu && Does == Framework::TestsForHost);
      }))
    return All;
  const ParmVarDecl *Tensor = F.decl().getParamDecl(Index);
  const auto AlwaysRuns = [&](const Use &Place) {
    return Text.covers(Place, {&F, F.decl().getBody()});
  };
  if (IsOnGpu && accessesOnHost(U, F, *Tensor))
    return {{}};
  for (const Function *Each : Text.membersOf(F))
    if (const EventGraph *Own = U.get<EventGraphs>().of(*Each); Own && !IsOnGpu)
      for (const Event &E : Own->events())
        for (const MemoryUse &Use : E.Uses)
          if (E.What == Event::Launch && isOf(U, Use, *Tensor) &&
              AlwaysRuns({Each, E.At}))
            return {{}};
  for (const Use &Place : U.get<Tensors>().callsOn(*Tensor)) {
    const auto &Call = *cast<CallExpr>(Place.At);
    for (const auto [At, Argument] : llvm::enumerate(explicitArguments(Call)))
      if (usersCalleeOf(U, Call) && variableIn(*Argument) == Tensor &&
          AlwaysRuns(Place))
        All.push_back(
            {"", false, {takes(*Call.getDirectCallee(), At, IsOnGpu)}});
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
        for (const bool IsOnGpu : {false, true})
          takes(F.decl(), Index, IsOnGpu);
  definePending();
}

} // namespace cuda_tidy
