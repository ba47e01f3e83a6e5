#include "analysis/device/LaunchConditions.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/EventGraphs.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {

/// The choices that lead to \p L, but for tests that end the program.
static SmallVector<Guard> choicesBefore(Unit &U, const Launch &L) {
  SmallVector<Guard> Found;
  if (U.get<EventGraphs>().isOptional(*L.In, *L.Call))
    GuardSearch([&](const Function &F, const Guard &G) {
      // The search reads whole blocks, later exits included.
      if (F.position(G.Condition) < F.position(L.Call) &&
          !isPrecondition(F, G) &&
          U.get<EventGraphs>().isChoice(F, *G.Condition))
        Found.push_back(G);
      return false;
    }).finds(*L.In, *L.Call);
  return Found;
}

namespace {

/// The sizes of a launch, and what may be computed from them.
class LaunchSizes {
public:
  /// With \p Only, that count alone matters.
  LaunchSizes(Unit &U, const Launch &L, const Operand &Only = {});

  bool mayDecide(const Expr &Condition) const;

private:
  Unit &U;
  const Function &F;
  llvm::SmallPtrSet<const void *, 8> Holders;
  /// Whether the work may be done in another way.
  bool HasRival;
};

} // namespace

/// The variables and fields that \p Root is computed from. The result of a
/// library's function, such as a status, is a value of its own.
static void addHolders(Unit &U, const Term &Root,
                       llvm::SmallPtrSetImpl<const void *> &Found) {
  const auto IsOfLibrary = [&](const Term &T) {
    const FunctionDecl *Callee =
        T.Kind == Op::Call ? cast<CallExpr>(T.Origin)->getDirectCallee()
                           : nullptr;
    return Callee && Callee->isExternC() && !Callee->hasAttr<ConstAttr>() &&
           !U.toolkit().isUserCode(Callee->getLocation());
  };
  const auto Add = [&](const Term &T) {
    if (IsOfLibrary(T))
      Found.insert(&T);
    else if (T.holder())
      Found.insert(T.holder());
    // The object of `v.size()` is no operand.
    if (!IsOfLibrary(T) && !isa_and_nonnull<MemberExpr>(T.Origin))
      walk(T.Origin, [&](const Stmt &S) {
        if (isa<DeclRefExpr, MemberExpr>(S))
          if (const Decl *Named = cast<Expr>(S).getReferencedDeclOfCallee();
              isa_and_nonnull<VarDecl, FieldDecl>(Named))
            Found.insert(Named);
        return true;
      });
    return false;
  };
  findUnder(Root, [&](const Term &T) { return !IsOfLibrary(T); }, Add);
}

/// Whether each caller in sight gives a constant for \p T, which is then no
/// result of a size.
static bool isGivenConstants(Unit &U, const Function &F, const Term &T) {
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(T.Variable);
  const auto Given =
      Parameter ? argumentsFor(F, *Parameter) : SmallVector<Use>();
  return !Given.empty() && llvm::all_of(Given, [&](const Use &Argument) {
    return U.get<Values>().integer(*Argument.In, {Argument.At, {}}) &&
           !U.get<EventGraphs>().isOptional(*Argument.In, *Argument.At);
  });
}

/// Holds for a variable that may have been given anything, but not for a loop's
/// counter.
static bool isAssigned(Unit &U, const Term &T) {
  return T.Kind == Op::Variable && T.Value != 0 &&
         (!U.get<Values>().ownerOf(*T.Variable) ||
          !llvm::all_of(
              U.get<Values>().changesOf(*T.Variable), [](const Stmt *Change) {
                const auto *Step = dyn_cast_or_null<UnaryOperator>(Change);
                return Step && Step->isIncrementDecrementOp();
              }));
}

LaunchSizes::LaunchSizes(Unit &U, const Launch &L, const Operand &Only)
    : U(U), F(*L.In),
      HasRival(U.get<EventGraphs>().branchAround(F, *L.Call) ||
               llvm::any_of(U.get<Launches>().all(), [&](const Launch &Other) {
                 return Other.In == L.In && Other.Call != L.Call;
               })) {
  Values &Known = U.get<Values>();
  if (Only.E) {
    addHolders(U, Known.term(F, Only), Holders);
    return;
  }
  for (const StringRef Axis : {"x", "y", "z"})
    for (const Operand &Shape : {L.Grid, L.Block})
      addHolders(U, Known.term(F, Shape.field(Axis)), Holders);
  for (const Expr *Argument : L.Arguments)
    if (Argument->getType()->isIntegerType())
      addHolders(U, Known.term(F, {Argument, {}}), Holders);
}

bool LaunchSizes::mayDecide(const Expr &Condition) const {
  const Term &Whole = U.get<Values>().term(F, {&Condition, {}});
  llvm::SmallPtrSet<const void *, 8> Own;
  addHolders(U, Whole, Own);
  return llvm::any_of(Own, [&](auto *D) { return Holders.contains(D); }) ||
         findIn(Whole, [&](const Term &T) {
           // `isWhole` may be set from a size elsewhere, to choose a kernel.
           const bool IsFlag = T.Type.isBool() && T.Kind >= Op::Unknown &&
                               T.Kind < Op::Cast && HasRival &&
                               !isGivenConstants(U, F, T);
           return IsFlag || T.Lost != GapCause::None ||
                  (HasRival && isAssigned(U, T));
         });
}

static bool mayFail(Unit &U, const Function &F, const LaunchSizes &Sizes,
                    const Guard &G, HostNumbers *Chosen) {
  const Expr *E = G.Condition->IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(E);
      Not && Not->getOpcode() == UO_LNot)
    return mayFail(U, F, Sizes, {Not->getSubExpr(), !G.MustBe}, Chosen);
  const auto *Test = dyn_cast<BinaryOperator>(E);
  if (Test && Test->isLogicalOp())
    return mayFail(U, F, Sizes, {Test->getLHS(), G.MustBe}, Chosen) ||
           mayFail(U, F, Sizes, {Test->getRHS(), G.MustBe}, Chosen);
  // `if (n == 0) return;` rules out no count that is chosen.
  if (Test && Test->isComparisonOp() &&
      U.get<Values>().integer(F, {Test->getRHS(), {}}) == 0 &&
      !(Test->isEqualityOp() && (Test->getOpcode() == BO_EQ) == G.MustBe) &&
      remainderTestsOf(F).empty())
    return false;
  if (const auto Value = Chosen ? Chosen->of({E, {}}) : std::nullopt)
    return (*Value != 0) != G.MustBe;
  return U.get<EventGraphs>().isChoice(F, *E) && Sizes.mayDecide(*E);
}

bool mayRuleOutCounts(Unit &U, const Launch &L, HostNumbers *Chosen,
                      const Operand &Only) {
  const auto Switches = L.In->statementsOf<SwitchStmt>();
  if (Switches.empty() && !U.get<EventGraphs>().isOptional(*L.In, *L.Call))
    return false;
  const LaunchSizes Sizes(U, L, Only);
  // A switch over a type rules out no count, but one over a size does.
  for (const Stmt *S : Switches)
    if (const Expr &Tested = *cast<SwitchStmt>(S)->getCond();
        L.In->position(S) < L.In->position(L.Call) &&
        !Tested.IgnoreParenImpCasts()->getType()->isEnumeralType() &&
        Sizes.mayDecide(Tested))
      return true;
  return llvm::any_of(choicesBefore(U, L), [&](const Guard &G) {
    return mayFail(U, *L.In, Sizes, G, Chosen);
  });
}

bool mayBoundCounts(Unit &U, const Launch &L) {
  if (!mayRuleOutCounts(U, L))
    return false;
  const LaunchSizes Sizes(U, L);
  // Where `a == 1 && b` has failed, `a` may be as large as ever.
  const std::function<bool(const Expr *)> MayBound = [&](const Expr *E) {
    const auto *Test = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
    if (Test && Test->getOpcode() == BO_LAnd)
      return MayBound(Test->getLHS()) && MayBound(Test->getRHS());
    return !(Test && Test->getOpcode() == BO_EQ) && Sizes.mayDecide(*E);
  };
  return !L.In->statementsOf<SwitchStmt>().empty() ||
         llvm::any_of(choicesBefore(U, L), [&](const Guard &G) {
           return G.MustBe ? Sizes.mayDecide(*G.Condition)
                           : MayBound(G.Condition);
         });
}

SmallVector<const VarDecl *, 1> testedParameters(Unit &U, const Launch &L,
                                                 const Function &Kernel) {
  SmallVector<const VarDecl *, 1> Found;
  Values &Known = U.get<Values>();
  for (const Guard &G : choicesBefore(U, L))
    for (const auto [Own, Declared] :
         llvm::zip(Kernel.decl().parameters(), L.Kernel->parameters()))
      if (const Term &Given =
              Known.term(*L.In, {L.argument(*Declared), {}}).uncast();
          !Given.constant() &&
          findIn(Known.term(*L.In, {G.Condition, {}}),
                 [&](const Term &T) { return &T == &Given; }))
        Found.push_back(Own);
  return Found;
}

} // namespace cuda_tidy
