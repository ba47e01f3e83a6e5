#include "analysis/tensors/Shapes.h"
#include "analysis/code/Budgets.h"
#include "analysis/value/Values.h"

using namespace clang;

namespace cuda_tidy {

SmallVector<const Expr *> listedIn(const Expr &Sizes) {
  for (const Expr *E = &Sizes;;) {
    E = E->IgnoreImplicit();
    if (const auto *List = dyn_cast<InitListExpr>(E))
      return SmallVector<const Expr *>(List->inits());
    if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E))
      E = List->getSubExpr();
    else if (const auto *Made = dyn_cast<CXXConstructExpr>(E);
             Made && Made->getNumArgs() == 1)
      E = Made->getArg(0);
    else
      return SmallVector<const Expr *>(E->getType()->isIntegerType(), E);
  }
}

SmallVector<const Expr *> extentsOf(Unit &U, Use Tensor) {
  Tensors &All = U.get<Tensors>();
  for (unsigned Step = 0; Step < budget::TensorDepth && Tensor.At; ++Step) {
    const VarDecl *Variable = variableIn(*Tensor.At);
    if (Variable && !All.keepsItsShape(*Variable))
      return {};
    const std::optional<Use> Source = All.sourceOf(Tensor);
    const auto *Call = Source ? dyn_cast<CallExpr>(Source->At) : nullptr;
    const Framework Does = frameworkCalledBy(Call);
    // `randint(10, {n})` and `tensor({1, 2})` start with no shape.
    if (createsDense(Does) && Call->getNumArgs() > 0 &&
        frameworkRow("at::empty",
                     Call->getDirectCallee()->getParamDecl(0)->getName()) ==
            Framework::Shape)
      return listedIn(*Call->getArg(0));
    for (const Use &Asked : Variable ? All.callsOn(*Variable) : ArrayRef<Use>())
      if (frameworkCalledBy(Asked.At) == Framework::Count)
        return {Asked.At};
    if (!createsLike(Does) && Does != Framework::MakesDense)
      return {};
    Tensor = {Source->In, operandOf(*Call)};
  }
  return {};
}

bool measures(Unit &U, const Use &Count, const Use &Pointer, int64_t Stride) {
  const std::optional<DataUse> Data = U.get<Tensors>().dataBehind(Pointer);
  const VarDecl *Tensor = Data ? Data->variable() : nullptr;
  const Term *Size = &U.get<Values>().term(*Count.In, {Count.At, {}}).uncast();
  if (Size->Kind == Op::Divide && Size->Operands[1]->constant() == Stride &&
      frameworkCalledBy(Size->Operands[0]->uncast().Origin) == Framework::Count)
    Size = &Size->Operands[0]->uncast();
  return Tensor && U.get<Tensors>().keepsItsShape(*Tensor) &&
         llvm::all_of(operandsOf(Op::Multiply, *Size), [&](const Term *Factor) {
           const Framework Does = frameworkCalledBy(Factor->Origin);
           return (Does == Framework::Count || Does == Framework::Extent) &&
                  variableIn(*objectOf(*cast<CallExpr>(Factor->Origin))) ==
                      Tensor;
         });
}

const CallExpr *unsetMakerOf(Unit &U, const DataUse &Data, const Expr &Launch) {
  const VarDecl *Variable = Data.variable();
  if (!Variable || !Variable->hasLocalStorage() || isa<ParmVarDecl>(Variable) ||
      !Variable->getInit())
    return nullptr;
  const auto *Made = dyn_cast<CallExpr>(plainTensor(*Variable->getInit()));
  if (frameworkCalledBy(Made) != Framework::CreatesUnset &&
      frameworkCalledBy(Made) != Framework::CreatesUnsetLike)
    return nullptr;
  const auto PlaceOf = [&](const Expr *E) {
    return U.sources().getFileLoc(E->getBeginLoc());
  };
  const auto IsReturned = [&](const Function &In, const Stmt *S) {
    while (isa_and_nonnull<Expr>(S))
      S = In.parent(S);
    return isa_and_nonnull<ReturnStmt>(S) && !In.enclosing();
  };
  // Any earlier mention may set it, but for one that asks for its shape or
  // leaves with it.
  for (const auto [In, At] :
       U.get<Nests>().all<DeclRefExpr>(outermostOf(*Data.In))) {
    const Stmt *User = In->parent(At);
    while (isa_and_nonnull<ImplicitCastExpr, MemberExpr>(User))
      User = In->parent(User);
    if (cast<DeclRefExpr>(At)->getDecl() == Variable &&
        PlaceOf(At) < std::max(PlaceOf(Data.Call), PlaceOf(&Launch)) &&
        PlaceOf(At) != PlaceOf(Data.Call) &&
        !isa_and_nonnull<LambdaExpr>(User) && !IsReturned(*In, At) &&
        !llvm::is_contained({Framework::Count, Framework::Extent,
                             Framework::Rank, Framework::Describes,
                             Framework::DeviceOf, Framework::Stride},
                            frameworkCalledBy(User)))
      return nullptr;
  }
  return Made;
}

} // namespace cuda_tidy
