#include "threads/ZeroedOutputs.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/host/LocalResources.h"
#include "analysis/tensors/Shapes.h"
#include "analysis/value/Values.h"

using namespace clang;

namespace cuda_tidy {

/// Whether the last thing that \p Caller does with the memory of an argument of
/// \p Call is to fill it with zeros.
static bool isJustCleared(Unit &U, const Function &Caller, const CallExpr &Call,
                          unsigned Index) {
  const EventGraph *Own = U.get<EventGraphs>().of(Caller);
  const Event *Start = Own ? Own->endOf(Call) : nullptr;
  if (!Start || Start->At != &Call || Start->What != Event::Launch ||
      Start->Inner)
    return false;
  const auto *Given = llvm::find_if(Start->Uses, [&](const MemoryUse &Use) {
    return Use.Parameter == Index && Use.Where.Base &&
           Use.Written->getType()->isPointerType();
  });
  if (Given == Start->Uses.end())
    return false;
  const auto UsesIt = [&](const Event &E) {
    return llvm::any_of(E.Uses, [&](const MemoryUse &Use) {
      return Use.Where.Base == Given->Where.Base;
    });
  };
  // Each of several launches may add a part with indices of its own.
  if (std::any_of(Start + 1, Own->events().end(), [&](const Event &E) {
        return E.kernel() == Start->kernel() && UsesIt(E);
      }))
    return false;
  for (const Event &E : llvm::reverse(ArrayRef(Own->events().data(), Start)))
    if (UsesIt(E))
      return E.does(Action::Fills) && !E.Inner &&
             U.get<Values>().integer(Caller, {E.argument(Role::Byte), {}}) ==
                 0 &&
             alwaysPrecedes(Caller, *E.At, Call);
  return false;
}

Clause ZeroedOutputs::atCall(const Function &Caller, const CallExpr &Call,
                             unsigned Index) {
  const ArrayRef<const Expr *> Arguments = explicitArguments(Call);
  // Each round of a loop adds to the last.
  for (Use Place{&Caller, &Call}; Place.In;
       Place = U.get<Nests>().placeOf(*Place.In))
    if (Index >= Arguments.size() || isInLoop(*Place.In, Place.At))
      return {"", true};
  if (isJustCleared(U, Caller, Call, Index))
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
