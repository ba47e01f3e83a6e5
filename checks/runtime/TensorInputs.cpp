#include "runtime/TensorInputs.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/Origins.h"
#include "analysis/tensors/Tensors.h"
#include "runtime/KernelAccess.h"
#include "runtime/Offloading.h"

using namespace clang;

namespace cuda_tidy {

static bool registersMemory(Unit &U, const Function &F) {
  return llvm::any_of(
      U.get<Nests>().all<CallExpr>(outermostOf(F)), [&](const Use &Place) {
        const ApiFunction *Api = apiOf(*cast<CallExpr>(Place.At), U.toolkit());
        return Api && Api->Does == Action::Registers;
      });
}

/// Where \p Argument of \p Call lies, if it is a tensor or the data of one. A
/// pointer is followed into the bodies of this unit by other means.
Space TensorInputs::spaceOfArgument(const Use &Argument, const CallExpr &Call) {
  Tensors &All = U.get<Tensors>();
  const QualType Type = Argument.At->getType();
  if (isTensor(Type))
    return isPlaceholder(Argument)
               ? Space::Unknown
               : All.spaceOf(Argument, {Argument.In, &Call});
  if (!Type->isPointerType() || U.code().find(Call.getDirectCallee()))
    return Space::Unknown;
  const std::optional<DataUse> Data = All.dataBehind(Argument);
  if (!Data || isPlaceholder(Data->tensor()) ||
      registersMemory(U, *Argument.In))
    return Space::Unknown;
  return All.spaceOf(Data->tensor(), {Data->In, Data->Call});
}

std::vector<TensorInputs::Doubt> TensorInputs::doubtsIn(const Function &F) {
  std::vector<Doubt> Found;
  for (const Stmt *S : F.statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    if (!callsUsersFunction(Call))
      continue;
    for (const auto [Index, Argument] :
         llvm::enumerate(explicitArguments(Call))) {
      const Space Lies = spaceOfArgument({&F, Argument}, Call);
      if (Lies == Space::Unknown)
        continue;
      const bool IsOnGpu = Lies == Space::Device;
      if (const Clause Unless = ofCallee(Call, Index, IsOnGpu); !holds(Unless))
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

/// Those of \p F and its lambdas.
static SmallVector<const Event *> eventsIn(Unit &U, const Function &F,
                                           Event::Kind Wanted) {
  SmallVector<const Event *> Found;
  for (const Function *Each : U.get<Nests>().membersOf(F))
    if (const EventGraph *Own = U.get<EventGraphs>().of(*Each))
      for (const Event &E : Own->events())
        if (E.What == Wanted)
          Found.push_back(&E);
  return Found;
}

/// Whether every run of \p F has a kernel go through \p Given.
bool TensorInputs::launchesWith(const Function &F, const ParmVarDecl &Given) {
  const SmallVector<const Event *> All = eventsIn(U, F, Event::Launch);
  const auto UsesIt = [&](const Event *E) {
    return llvm::any_of(E->Uses, [&](const MemoryUse &Use) {
      return isOf(U, Use, Given) &&
             (isTensor(Given.getType()) || U.get<KernelAccess>().find(*E, Use));
    });
  };
  if (registersMemory(U, F))
    return false;
  if (llvm::any_of(All, [&](const Event *E) {
        return UsesIt(E) && alwaysRuns({E->In, E->At});
      }))
    return true;
  // A `switch` may choose among several, and have no other way to use it.
  const auto IsForKernel = [&](const Stmt *Name) {
    return cast<DeclRefExpr>(Name)->getDecl() != &Given ||
           llvm::any_of(
               All, [&](const Event *E) { return F.encloses(E->At, Name); });
  };
  return !All.empty() && llvm::all_of(All, UsesIt) &&
         llvm::all_of(F.statementsOf<DeclRefExpr>(), IsForKernel) &&
         llvm::any_of(F.statementsOf<SwitchStmt>(), [&](const Stmt *Switch) {
           return F.encloses(Switch, All.front()->At) &&
                  alwaysRuns({&F, cast<SwitchStmt>(Switch)->getCond()});
         });
}

/// Whether every run of \p F goes through \p Given on the host.
bool TensorInputs::accessesOnHost(const Function &F, const ParmVarDecl &Given) {
  return llvm::any_of(eventsIn(U, F, Event::Access),
                      [&](const Event *E) {
                        return !E->Inner && !E->In->runsOnDevice() &&
                               isOf(U, E->Uses.front(), Given) &&
                               alwaysRuns({E->In, E->At});
                      }) &&
         !offloads(U, F);
}

std::vector<Clause> TensorInputs::clausesFor(const Function &F,
                                             const ParmVarDecl &Given,
                                             unsigned IsOnGpu) {
  const auto AsksForSide = [&](const Use &Call) {
    const Framework Does = frameworkCalledBy(Call.At);
    return Does == Framework::TestsForCuda ||
           (IsOnGpu && Does == Framework::TestsForHost);
  };
  std::vector<Clause> All{{"", true}};
  const bool IsTensor = isTensor(Given.getType());
  // One that asks where its tensors lie has a way for each side, or refuses
  // one.
  if (IsTensor ? !U.get<Tensors>().keepsItsShape(Given) ||
                     llvm::any_of(U.get<Nests>().all<CallExpr>(F), AsksForSide)
               : !Given.getType()->isPointerType())
    return All;
  if (IsOnGpu ? accessesOnHost(F, Given) : launchesWith(F, Given))
    return {{}};
  for (const Use &Place :
       IsTensor ? U.get<Tensors>().callsOn(Given) : ArrayRef<Use>()) {
    const auto &Call = *cast<CallExpr>(Place.At);
    for (const auto [At, Argument] : llvm::enumerate(explicitArguments(Call)))
      if (callsUsersFunction(Call) && variableIn(*Argument) == &Given &&
          alwaysRuns(Place))
        All.push_back(ofCallee(Call, At, IsOnGpu));
  }
  return All;
}

} // namespace cuda_tidy
