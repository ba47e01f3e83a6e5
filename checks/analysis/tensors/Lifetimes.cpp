#include "analysis/tensors/Lifetimes.h"
#include "analysis/host/PointerFlow.h"
#include "analysis/tensors/Density.h"
#include "analysis/value/Values.h"

using namespace clang;

namespace cuda_tidy {

/// The call that gives \p Tensor memory of its own, behind any views; or null.
static const CallExpr *makerOf(const Expr &Tensor) {
  const auto *Call = dyn_cast<CallExpr>(plainTensor(Tensor));
  const Framework Does = frameworkCalledBy(Call);
  if (Framework::Reshapes <= Does && Does <= Framework::Permutes)
    return operandOf(*Call) ? makerOf(*operandOf(*Call)) : nullptr;
  return Framework::MakesDense <= Does && Does <= Framework::Pins ? Call
                                                                  : nullptr;
}

/// Whether \p Owner is the only handle of its tensor, and ends before a use of
/// \p Holder, which is null for the function's result.
static bool endsFirst(Unit &U, const VarDecl &Owner, const ValueDecl *Holder) {
  const Function *F = U.get<Values>().ownerOf(Owner);
  if (!F || isa<ParmVarDecl>(Owner) || !Owner.getInit())
    return false;
  const Stmt *Scope = F->parent(F->parent(Owner.getInit()));
  bool IsUsedLater = !Holder && !F->enclosing();
  for (const auto [In, At] : U.get<Nests>().all<DeclRefExpr>(*F)) {
    const ValueDecl *Named = cast<DeclRefExpr>(At)->getDecl();
    const Stmt *User = In->parent(At);
    while (isa_and_nonnull<ImplicitCastExpr>(User))
      User = In->parent(User);
    // A copy or a view shares the data.
    if (Named == &Owner && !isa_and_nonnull<LambdaExpr>(User) &&
        (!isa_and_nonnull<MemberExpr>(User) ||
         isTensor(cast<Expr>(In->parent(User))->getType())))
      return false;
    const Stmt *Place = U.get<Nests>().lift({In, At}, *F);
    IsUsedLater |= Named == Holder && !F->encloses(Scope, Place) &&
                   F->position(Place) > F->position(Scope);
  }
  return IsUsedLater;
}

std::optional<DanglingData> dangles(Unit &U, const DataUse &Data) {
  if (frameworkCalledBy(Data.Call) != Framework::Data)
    return std::nullopt;
  const Expr &Pointer = carrierOf({Data.In, Data.Call});
  const ValueDecl *Holder = holderOf({Data.In, &Pointer});
  // `params.bias = ...` lasts as long as `params` is used.
  if (const auto *Set =
          dyn_cast_or_null<BinaryOperator>(Data.In->parent(&Pointer));
      Set && isa_and_nonnull<FieldDecl>(Holder))
    if (const auto *Member =
            dyn_cast<MemberExpr>(Set->getLHS()->IgnoreParens());
        !Member->isArrow() && isa<DeclRefExpr>(Member->getBase()))
      Holder = cast<DeclRefExpr>(Member->getBase())->getDecl();
  if (Holder ? !Holder->isReferenced()
             : !isa_and_nonnull<ReturnStmt>(Data.In->parent(&Pointer)))
    return std::nullopt;
  Use Tensor = Data.tensor();
  const VarDecl *Owner = variableIn(*Tensor.At);
  if (Owner) {
    const std::optional<Use> Value = U.get<Tensors>().valueOf(Tensor);
    if (!Value || !Value->At || !endsFirst(U, *Owner, Holder))
      return std::nullopt;
    Tensor = *Value;
  }
  const CallExpr *Made = makerOf(*Tensor.At);
  if (!Made)
    return std::nullopt;
  if (frameworkCalledBy(Made) != Framework::MakesDense || !operandOf(*Made) ||
      makerOf(*operandOf(*Made)))
    return DanglingData{Made, Owner, {}};
  Density &Dense = U.get<Density>();
  const Clause Unless = Dense.isDense(
      Dense.layoutOf({Tensor.In, operandOf(*Made)}), /*TrustsPython=*/false);
  return Dense.holds(Unless) ? std::nullopt
                             : std::optional(DanglingData{Made, Owner, Unless});
}

} // namespace cuda_tidy
