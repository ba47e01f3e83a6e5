#include "analysis/tensors/Lifetimes.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/PointerFlow.h"
#include "analysis/tensors/Density.h"
#include "analysis/value/Values.h"

using namespace clang;

namespace cuda_tidy {

/// The call that gives \p Tensor memory of its own, behind any views and any
/// helpers that only return it.
static std::optional<Use> makerOf(Unit &U, Use Tensor) {
  for (unsigned Step = 0; Tensor.At && Step < budget::TensorDepth; ++Step) {
    const auto *Call = dyn_cast<CallExpr>(plainTensor(*Tensor.At));
    const Framework Does = frameworkCalledBy(Call);
    const Function *Helper = Call && Call->isPRValue()
                                 ? U.code().find(Call->getDirectCallee())
                                 : nullptr;
    if (Framework::Reshapes <= Does && Does <= Framework::Permutes)
      Tensor.At = operandOf(*Call);
    else if (Framework::MakesDense <= Does && Does <= Framework::Pins)
      return Use{Tensor.In, Call};
    else if (Helper && Helper->statementsOf<ReturnStmt>().size() == 1)
      Tensor = {Helper, cast<ReturnStmt>(Helper->statementsOf<ReturnStmt>()[0])
                            ->getRetValue()};
    else
      break;
  }
  return std::nullopt;
}

/// Whether the code may make a copy or a view of \p Tensor, which would keep
/// its data alive.
static bool isShared(Unit &U, const VarDecl &Tensor) {
  return llvm::any_of(
      U.get<Nests>().all<DeclRefExpr>(*U.get<Values>().ownerOf(Tensor)),
      [&](const Use &Name) {
        const Stmt *User = Name.In->parent(Name.At);
        while (isa_and_nonnull<ImplicitCastExpr>(User))
          User = Name.In->parent(User);
        if (cast<DeclRefExpr>(Name.At)->getDecl() != &Tensor ||
            isa_and_nonnull<LambdaExpr>(User))
          return false;
        const auto *Call = isa_and_nonnull<MemberExpr>(User)
                               ? cast<Expr>(Name.In->parent(User))
                               : nullptr;
        return !Call || (isTensor(Call->getType()) &&
                         frameworkCalledBy(Call) != Framework::CreatesLike);
      });
}

/// Whether \p Owner is the only handle of its tensor, and ends before a use of
/// \p Keeper, which is null for the function's result.
static bool endsFirst(Unit &U, const VarDecl &Owner, const ValueDecl *Keeper) {
  const Function *F = U.get<Values>().ownerOf(Owner);
  if (!F || isa<ParmVarDecl>(Owner) || !Owner.getInit() || isShared(U, Owner))
    return false;
  if (!Keeper)
    return !F->enclosing();
  const Stmt *Scope = F->parent(F->parent(Owner.getInit()));
  return llvm::any_of(
      U.get<Nests>().all<DeclRefExpr>(*F), [&](const Use &Name) {
        const Stmt *Place = U.get<Nests>().lift(Name, *F);
        return cast<DeclRefExpr>(Name.At)->getDecl() == Keeper &&
               !F->encloses(Scope, Place) &&
               F->position(Place) > F->position(Scope);
      });
}

/// The variable that \p Value is put in, alone or as a field. For a field that
/// no variable holds, it is that field.
static const ValueDecl *keeperOf(Use Value) {
  Value.At = &carrierOf(Value);
  // `Params params{data, n};`
  while (isa_and_nonnull<InitListExpr, FullExpr>(Value.In->parent(Value.At)))
    Value.At = cast<Expr>(Value.In->parent(Value.At));
  const auto *Member = dyn_cast_or_null<MemberExpr>(placeAssigned(Value));
  const VarDecl *Whole = Member ? variableIn(*Member->getBase()) : nullptr;
  return Whole ? Whole : holderOf(Value);
}

static bool isReturned(const Use &Value) {
  return isa_and_nonnull<ReturnStmt>(Value.In->parent(&carrierOf(Value)));
}

/// The caller's variable that \p Call puts \p Value in, as
/// `setParams(params, ...)` does, if the caller goes on to use it.
static const ValueDecl *keeperThrough(Unit &U, const Use &Call,
                                      const Use &Value) {
  const auto *Out = dyn_cast_or_null<ParmVarDecl>(keeperOf(Value));
  const auto Arguments = explicitArguments(*cast<CallExpr>(Call.At));
  if (!Out || Out->getType()->getPointeeType().isNull() ||
      !Out->getType()->getPointeeType()->isRecordType() ||
      Out->getDeclContext() != &Value.In->decl() ||
      Out->getFunctionScopeIndex() >= Arguments.size())
    return nullptr;
  const Expr *Given = plainTensor(*Arguments[Out->getFunctionScopeIndex()]);
  if (const auto *Taken = dyn_cast<UnaryOperator>(Given))
    Given = Taken->getSubExpr();
  Nests &Text = U.get<Nests>();
  const auto IsLaterUse = [&](const Use &Name) {
    return variableIn(*Name.At) == variableIn(*Given) &&
           !Call.In->encloses(Call.At, Name.At) && Text.precedes(Call, Name);
  };
  return llvm::any_of(Text.all<DeclRefExpr>(*Call.In), IsLaterUse)
             ? variableIn(*Given)
             : nullptr;
}

/// The same for a pointer that is an argument of a helper.
static const ValueDecl *keeperOfArgument(Unit &U, const Use &Pointer) {
  const Expr *Whole = &carrierOf(Pointer);
  const auto *Call = dyn_cast_or_null<CallExpr>(Pointer.In->parent(Whole));
  const Function *Helper =
      Call ? U.code().find(Call->getDirectCallee()) : nullptr;
  if (!Helper)
    return nullptr;
  for (const auto [Parameter, Argument] :
       llvm::zip(Helper->decl().parameters(), explicitArguments(*Call)))
    for (const Stmt *S : Helper->statementsOf<DeclRefExpr>())
      if (Argument == Whole && cast<DeclRefExpr>(S)->getDecl() == Parameter)
        if (const ValueDecl *Keeper =
                keeperThrough(U, {Pointer.In, Call}, {Helper, cast<Expr>(S)}))
          return Keeper;
  return nullptr;
}

/// Holds under `if (!t.is_contiguous())`, where a copy is sure to be made.
static bool isUnderTestOfLayout(const Use &Place) {
  for (const Stmt *Inner = Place.At, *Outer; (Outer = Place.In->parent(Inner));
       Inner = Outer)
    if (const std::optional<Guard> G = guardOfBranch(*Outer, *Inner)) {
      const Expr *Test = G->Condition->IgnoreParenImpCasts();
      const auto *Not = dyn_cast<UnaryOperator>(Test);
      if (G->MustBe == (Not != nullptr) &&
          frameworkCalledBy(Not ? Not->getSubExpr()->IgnoreParenImpCasts()
                                : Test) == Framework::TestsDensity)
        return true;
    }
  return false;
}

/// \p Keeper holds the data of \p Tensor, and is null for the function's
/// result.
static void addIfDangling(Unit &U, const Use &Taken, Use Tensor,
                          const ValueDecl *Keeper,
                          std::vector<DanglingData> &Found) {
  const VarDecl *Owner = variableIn(*Tensor.At);
  if (Owner) {
    const std::optional<Use> Value = U.get<Tensors>().valueOf(Tensor);
    if (!Value || !Value->At || !endsFirst(U, *Owner, Keeper))
      return;
    Tensor = *Value;
  }
  const std::optional<Use> Maker = makerOf(U, Tensor);
  if (!Maker)
    return;
  const auto *Made = cast<CallExpr>(Maker->At);
  const Use Original{Maker->In, operandOf(*Made)};
  Density &Dense = U.get<Density>();
  const Clause Unless =
      frameworkCalledBy(Made) == Framework::MakesDense && Original.At &&
              !makerOf(U, Original) && !isUnderTestOfLayout(*Maker)
          ? Dense.isDense(Dense.layoutOf(Original), /*TrustsPython=*/false)
          : Clause();
  if (!Dense.holds(Unless))
    Found.push_back({Taken, Made, Owner, Unless});
}

/// For \p Pointer, which points to the data of \p Tensor.
static void addIfKept(Unit &U, const Use &Pointer, const Use &Tensor,
                      std::vector<DanglingData> &Found) {
  const ValueDecl *Keeper = keeperOf(Pointer);
  Keeper = Keeper ? Keeper : keeperOfArgument(U, Pointer);
  if (Keeper ? Keeper->isReferenced() : isReturned(Pointer))
    addIfDangling(U, Pointer, Tensor, Keeper, Found);
}

/// For a helper that is given a temporary tensor, and hands its data back.
static void addOfHelper(Unit &U, const Use &Place,
                        std::vector<DanglingData> &Found) {
  const auto &Call = *cast<CallExpr>(Place.At);
  const Function *Helper = U.code().find(Call.getDirectCallee());
  if (!Helper || !operandOf(Call))
    return;
  Tensors &All = U.get<Tensors>();
  for (const DataUse &Data : All.dataIn(*Helper))
    for (const auto [Parameter, Argument] :
         llvm::zip(Helper->decl().parameters(), explicitArguments(Call))) {
      if (variableIn(*Data.tensor().At) != Parameter || Data.In != Helper ||
          variableIn(*Argument) || isShared(U, *Parameter))
        continue;
      const Use Pointer{Helper, Data.Call}, Tensor{Place.In, Argument};
      if (isReturned(Pointer))
        addIfKept(U, Place, Tensor, Found);
      else if (const ValueDecl *Keeper = keeperThrough(U, Place, Pointer))
        addIfDangling(U, Place, Tensor, Keeper, Found);
    }
}

std::vector<DanglingData> danglingDataIn(Unit &U, const Function &F) {
  std::vector<DanglingData> Found;
  for (const DataUse &Data : U.get<Tensors>().dataIn(F))
    addIfKept(U, {Data.In, Data.Call}, Data.tensor(), Found);
  for (const Use &Call : U.get<Nests>().all<CallExpr>(F))
    addOfHelper(U, Call, Found);
  return Found;
}

} // namespace cuda_tidy
