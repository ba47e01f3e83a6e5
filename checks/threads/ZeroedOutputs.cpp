#include "threads/ZeroedOutputs.h"
#include "analysis/code/Syntax.h"
#include "analysis/tensors/Shapes.h"

using namespace clang;

namespace cuda_tidy {

Clause ZeroedOutputs::atCall(const Function &Caller, const CallExpr &Call,
                             unsigned Index) {
  const ArrayRef<const Expr *> Arguments = explicitArguments(Call);
  // Each round of a loop adds to the last.
  for (Use Place{&Caller, &Call}; Place.In;
       Place = U.get<Nests>().placeOf(*Place.In))
    if (Index >= Arguments.size() || isInLoop(*Place.In, Place.At))
      return {"", true};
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
