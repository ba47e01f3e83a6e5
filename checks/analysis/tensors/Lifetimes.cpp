#include "analysis/tensors/Lifetimes.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/PointerFlow.h"
#include "analysis/tensors/Density.h"
#include "analysis/tensors/Keepers.h"
#include "analysis/value/Values.h"

using namespace clang;

namespace cuda_tidy {

namespace {

/// A call that gives a tensor memory of its own.
struct Making {
  Use Call;
  /// What it copies, if anything; for a helper's parameter, the argument.
  Use Original;
};

} // namespace

/// The one behind \p Tensor, past any views and any helpers that only return
/// it.
static std::optional<Making> makerOf(Unit &U, Use Tensor) {
  llvm::SmallDenseMap<const VarDecl *, Use> Arguments;
  for (unsigned Step = 0; Tensor.At && Step < budget::TensorDepth; ++Step) {
    const auto *Call = dyn_cast<CallExpr>(plainTensor(*Tensor.At));
    const Framework Does = frameworkCalledBy(Call);
    const Function *Helper = Call && Call->isPRValue()
                                 ? U.code().find(Call->getDirectCallee())
                                 : nullptr;
    const auto Outermost = [&](const Expr *E) {
      return Arguments.lookup_or(E ? variableIn(*E) : nullptr,
                                 Use{Tensor.In, E});
    };
    if (Framework::Reshapes <= Does && Does <= Framework::Permutes) {
      Tensor.At = operandOf(*Call);
    } else if (Framework::MakesDense <= Does && Does <= Framework::Pins) {
      const Use Own{Tensor.In, operandOf(*Call)};
      Density &Dense = U.get<Density>();
      const bool IsTestedHere =
          Own.At && Dense.holds(Dense.isDense(Dense.layoutOf(Own),
                                              /*TrustsPython=*/false));
      return Making{{Tensor.In, Call}, IsTestedHere ? Own : Outermost(Own.At)};
    } else if (Helper && Helper->statementsOf<ReturnStmt>().size() == 1) {
      for (const auto [Parameter, Argument] :
           llvm::zip(Helper->decl().parameters(), explicitArguments(*Call)))
        Arguments.try_emplace(Parameter, Outermost(Argument));
      Tensor = {Helper, cast<ReturnStmt>(Helper->statementsOf<ReturnStmt>()[0])
                            ->getRetValue()};
    } else {
      break;
    }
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
                         !createsLike(frameworkCalledBy(Call)));
      });
}

/// Whether \p Owner is the only handle of its tensor, and ends before a use of
/// what \p Taken puts in \p Kept. That has no holder for the function's result.
static bool endsFirst(Unit &U, const VarDecl &Owner, const Use &Taken,
                      const Keeper &Kept) {
  const Function *F = U.get<Values>().ownerOf(Owner);
  if (!F || isa<ParmVarDecl>(Owner) || Owner.isInitCapture() ||
      !Owner.getInit() || isShared(U, Owner))
    return false;
  if (!Kept.Holder)
    return Taken.In == F;
  const Stmt *Scope = F->parent(F->parent(Owner.getInit())),
             *Store = U.get<Nests>().lift(Taken, *F);
  return Scope && Store && isUsedAfter(U, *F, *Store, *Scope, Kept);
}

static bool isReturned(const Use &Value) {
  return isa_and_nonnull<ReturnStmt>(Value.In->parent(&carrierOf(Value)));
}

/// The caller's variable that \p Call puts \p Value in, as
/// `setParams(params, ...)` does, if the caller goes on to use it.
static Keeper keeperThrough(Unit &U, const Use &Call, const Use &Value) {
  const Keeper Inner = keeperOf(Value);
  const auto *Out = dyn_cast_or_null<ParmVarDecl>(Inner.Holder);
  const auto Arguments = explicitArguments(*cast<CallExpr>(Call.At));
  if (!Out || Out->getType()->getPointeeType().isNull() ||
      !Out->getType()->getPointeeType()->isRecordType() ||
      Out->getDeclContext() != &Value.In->decl() ||
      Out->getFunctionScopeIndex() >= Arguments.size())
    return {};
  const Expr *Given = plainTensor(*Arguments[Out->getFunctionScopeIndex()]);
  if (const auto *Taken = dyn_cast<UnaryOperator>(Given))
    Given = Taken->getSubExpr();
  const Keeper Outer{variableIn(*Given), Inner.Field};
  return isUsedAfter(U, *Call.In, *Call.At, *Call.At, Outer) ? Outer : Keeper();
}

/// The same for a pointer that is an argument of a helper.
static Keeper keeperOfArgument(Unit &U, const Use &Pointer) {
  const Expr *Whole = &carrierOf(Pointer);
  const auto *Call = dyn_cast_or_null<CallExpr>(Pointer.In->parent(Whole));
  const Function *Helper =
      Call ? U.code().find(Call->getDirectCallee()) : nullptr;
  if (!Helper)
    return {};
  for (const auto [Parameter, Argument] :
       llvm::zip(Helper->decl().parameters(), explicitArguments(*Call)))
    for (const Stmt *S : Helper->statementsOf<DeclRefExpr>())
      if (Argument == Whole && cast<DeclRefExpr>(S)->getDecl() == Parameter)
        if (const Keeper Kept =
                keeperThrough(U, {Pointer.In, Call}, {Helper, cast<Expr>(S)});
            Kept.Holder)
          return Kept;
  return {};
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

/// Holds for `t.to(kFloat)` after a check that `t.scalar_type() == kFloat`,
/// which leaves nothing to convert.
static bool keepsCheckedType(const Making &Made) {
  const auto &Call = *cast<CallExpr>(Made.Call.At);
  if (frameworkCalledBy(&Call) != Framework::Converts || !Made.Original.At ||
      Call.getNumArgs() == 0 || !Call.getArg(0)->getType()->isEnumeralType() ||
      !llvm::all_of(llvm::drop_begin(Call.arguments()),
                    llvm::IsaPred<CXXDefaultArgExpr>))
    return false;
  const VarDecl *Tensor = variableIn(*Made.Original.At);
  const Decl *Type = Call.getArg(0)->getReferencedDeclOfCallee();
  const auto ChecksType = [&](const Function &F, const Guard &G) {
    bool IsFound = false;
    walk(G.Condition, [&](const Stmt &S) {
      const auto *Test = dyn_cast<BinaryOperator>(&S);
      IsFound |= Test && Test->getOpcode() == BO_EQ &&
                 Test->getRHS()->getReferencedDeclOfCallee() == Type &&
                 mentions(Test->getLHS(), *Tensor);
      return true;
    });
    return IsFound && isPrecondition(F, G);
  };
  return Tensor && Type &&
         GuardSearch(ChecksType).finds(*Made.Original.In, *Made.Original.At);
}

/// \p Kept has the data of \p Tensor, and no holder for the function's result.
static void addIfDangling(Unit &U, const Use &Taken, Use Tensor,
                          const Keeper &Kept,
                          std::vector<DanglingData> &Found) {
  const VarDecl *Owner = variableIn(*Tensor.At);
  if (Owner) {
    const std::optional<Use> Value = U.get<Tensors>().valueOf(Tensor);
    if (!Value || !Value->At || !endsFirst(U, *Owner, Taken, Kept))
      return;
    Tensor = *Value;
  }
  const std::optional<Making> Maker = makerOf(U, Tensor);
  if (!Maker || keepsCheckedType(*Maker))
    return;
  const auto *Made = cast<CallExpr>(Maker->Call.At);
  const Use &Original = Maker->Original;
  Density &Dense = U.get<Density>();
  const Clause Unless =
      frameworkCalledBy(Made) == Framework::MakesDense && Original.At &&
              !makerOf(U, Original) && !isUnderTestOfLayout(Maker->Call)
          ? Dense.isDense(Dense.layoutOf(Original), /*TrustsPython=*/false)
          : Clause();
  if (!Dense.holds(Unless))
    Found.push_back({Taken, Made, Owner, Unless});
}

/// For \p Pointer, which points to the data of \p Tensor.
static void addIfKept(Unit &U, const Use &Pointer, const Use &Tensor,
                      std::vector<DanglingData> &Found) {
  Keeper Kept = keeperOf(Pointer);
  Kept = Kept.Holder ? Kept : keeperOfArgument(U, Pointer);
  if (Kept.Holder ? Kept.Holder->isReferenced() : isReturned(Pointer))
    addIfDangling(U, Pointer, Tensor, Kept, Found);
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
      else if (const Keeper Kept = keeperThrough(U, Place, Pointer);
               Kept.Holder)
        addIfDangling(U, Place, Tensor, Kept, Found);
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
