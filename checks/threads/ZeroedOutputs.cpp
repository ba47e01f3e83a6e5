#include "threads/ZeroedOutputs.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/host/LocalResources.h"
#include "analysis/tensors/Shapes.h"
#include "analysis/value/Launches.h"

using namespace clang;

namespace cuda_tidy {

/// Whether \p L gives its parameter \p Index memory that was just filled with
/// zeros, and that no later launch may write. Each of several may add a part
/// with indices of its own.
static bool isJustCleared(Unit &U, const Launch &L, unsigned Index) {
  const EventGraph *Own = U.get<EventGraphs>().of(*L.In);
  const Event *Start = Own ? Own->endOf(*L.Call) : nullptr;
  if (!Start || Start->At != L.Call)
    return false;
  const auto *Given = llvm::find_if(Start->Uses, [&](const MemoryUse &Use) {
    return Use.Parameter == Index && Use.Where.isExact() &&
           Use.Written->getType()->isPointerType();
  });
  if (Given == Start->Uses.end())
    return false;
  const auto IsOfIt = [&](const MemoryUse &Use) {
    return Use.Where.Base == Given->Where.Base;
  };
  for (const Event &E : ArrayRef(Start + 1, Own->events().end()))
    if (E.What == Event::Launch && llvm::any_of(E.Uses, [&](const auto &Use) {
          return IsOfIt(Use) && Use.MayWrite;
        }))
      return false;
  for (const Event &E : llvm::reverse(ArrayRef(Own->events().data(), Start)))
    if (llvm::any_of(E.Uses, IsOfIt))
      return E.does(Action::Fills) && !E.Inner && E.Uses[0].Where.isExact() &&
             E.Uses[0].Where.Offset == Given->Where.Offset &&
             U.get<Values>().integer(*L.In, {E.argument(Role::Byte), {}}) ==
                 0 &&
             alwaysPrecedes(*L.In, *E.At, *L.Call);
  return false;
}

/// A launch on other memory shows that the kernel adds to keep what is there.
static bool isAlwaysCleared(Unit &U, const CallExpr &Call, unsigned Index) {
  return isa<CUDAKernelCallExpr>(Call) &&
         llvm::all_of(U.get<Launches>().all(), [&](const Launch &L) {
           return L.Kernel != Call.getDirectCallee() ||
                  isJustCleared(U, L, Index);
         });
}

Clause ZeroedOutputs::atCall(const Function &Caller, const CallExpr &Call,
                             unsigned Index) {
  const ArrayRef<const Expr *> Arguments = explicitArguments(Call);
  // Each round of a loop adds to the last.
  for (Use Place{&Caller, &Call}; Place.In;
       Place = U.get<Nests>().placeOf(*Place.In))
    if (Index >= Arguments.size() || isInLoop(*Place.In, Place.At))
      return {"", true};
  if (isAlwaysCleared(U, Call, Index))
    return {"", false};
  Use Name{&Caller, plainTensor(*Arguments[Index]->IgnoreParenCasts())};
  if (const std::optional<DataUse> Data = U.get<Tensors>().dataBehind(Name))
    Name = {Data->In, Data->name()};
  else if (U.get<Tensors>().effectOf(Name.At) == Framework::MakesAccessor)
    Name.At = DataUse{&Caller, cast<CallExpr>(Name.At)}.name();
  const VarDecl *Variable = Name.At ? variableIn(*Name.At) : nullptr;
  const Function &Outermost = outermostOf(Caller);
  if (const auto *Given = dyn_cast_or_null<ParmVarDecl>(Variable);
      Given && Given->getDeclContext() == &Outermost.decl()) {
    const SourceManager &SM = U.sources();
    const std::optional<Use> First = firstUseOfElements(U, Outermost, Given);
    return {"",
            First && SM.getFileLoc(First->At->getBeginLoc()) <
                         SM.getFileLoc(Name.At->getBeginLoc()),
            {about(Outermost.decl(), Given->getFunctionScopeIndex())}};
  }
  return {"", !Variable ||
                  !freshMakerOf(U, Name, Call.getBeginLoc(), createsZeros)};
}

SmallVector<unsigned> ZeroedOutputs::variantsOf(const FunctionDecl &Callee) {
  SmallVector<unsigned> All;
  for (const auto [Index, Parameter] : llvm::enumerate(Callee.parameters()))
    if (const QualType Type = Parameter->getType();
        isTensor(Type) ||
        (Type->isPointerType() && !Type->getPointeeType().isConstQualified()))
      All.push_back(Index);
  return All;
}

} // namespace cuda_tidy
