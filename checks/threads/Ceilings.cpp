#include "threads/Ceilings.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/tensors/Tensors.h"
#include "analysis/value/Facts.h"
#include "analysis/value/HostNumbers.h"

using namespace clang;

namespace cuda_tidy {

/// The quotient of a call `ceil(n / size)`, or null.
static const BinaryOperator *divisionIn(Unit &U, const Function &F,
                                        const CallExpr *Call) {
  if (!Call || Call->getNumArgs() != 1 ||
      U.code().find(Call->getDirectCallee()) ||
      !llvm::is_contained({"ceil", "ceilf"}, nameOf(Call->getDirectCallee())))
    return nullptr;
  const auto *Division = dyn_cast_or_null<BinaryOperator>(
      U.get<Values>().source(F, {Call->getArg(0), {}}));
  return Division && Division->getOpcode() == BO_Div ? Division : nullptr;
}

/// The `n` of such a call that divides integers, or null.
static const Expr *truncatedIn(Unit &U, const Function &F,
                               const CallExpr *Call) {
  const BinaryOperator *Division = divisionIn(U, F, Call);
  if (!Division || !Division->getType()->isIntegerType())
    return nullptr;
  const Operand Items{Division->getLHS(), {}};
  const Fact Count = Facts(U, Facts::AsSize).of(F, Items);
  const auto Size =
      Facts(U, Facts::AsSize).of(F, {Division->getRHS(), {}}).exact();
  // `(n + 255) / 256` is rounded up already.
  const auto *Sum =
      dyn_cast_or_null<BinaryOperator>(U.get<Values>().source(F, Items));
  return (Size > 0 && Count.exact().value_or(Count.Stride) % *Size == 0) ||
                 (Sum && Sum->isAdditiveOp())
             ? nullptr
             : Items.E;
}

/// Whether \p S is part of an earlier statement in a block around \p Later, and
/// goes on to it, under no test but those of sizes, such as `n > 256`.
static bool leadsTo(const SourceManager &SM, const Function &F, const Stmt &S,
                    SourceLocation Later) {
  const Stmt *Outer = &S;
  for (; Outer && SM.isBeforeInTranslationUnit(Outer->getEndLoc(), Later);
       Outer = F.parent(Outer)) {
    const auto *If = dyn_cast<IfStmt>(Outer);
    const auto *Test = dyn_cast_or_null<BinaryOperator>(
        If && If->getCond() ? If->getCond()->IgnoreParenImpCasts() : nullptr);
    // Any other test may pick the counts that leave no rest, or another kernel.
    if (alwaysLeaves(Outer) || isa<SwitchStmt>(Outer) ||
        (If && !(Test && Test->isRelationalOp())))
      return false;
  }
  return isa_and_nonnull<CompoundStmt>(Outer) &&
         !isa_and_nonnull<SwitchStmt>(F.parent(Outer));
}

/// Whether \p Set gives \p Variable a new value for a special case, with no
/// regard to the old one. That then stays for all other cases.
static bool isForOtherCase(const Function &F, const BinaryOperator &Set,
                           const VarDecl &Variable) {
  const Stmt *Around = F.statementAround(&Set);
  const auto *If = dyn_cast_or_null<IfStmt>(
      isa_and_nonnull<CompoundStmt>(Around) ? F.parent(Around) : Around);
  if (!If || Set.getOpcode() != BO_Assign || mentions(Set.getRHS(), Variable))
    return false;
  // With an assignment in the other arm too, no case is left.
  const Stmt *Other =
      F.encloses(If->getThen(), &Set) ? If->getElse() : If->getThen();
  return !mentions(If->getCond(), Variable) &&
         !(Other && mentions(Other, Variable)) && remainderTestsOf(F).empty();
}

/// What computes the grid's side, or does so last if branches assign it, as in
/// `if (n > 256) grid.x = ceil(n / 256);`. The expression may be null.
static Use lastSourceOf(Unit &U, const Launch &L, unsigned Axis) {
  Values &Known = U.get<Values>();
  const Operand Side = sideOf(L.Grid, Axis);
  const Expr *Source = Known.source(*L.In, Side);
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(
      Source ? Source : Known.source(*L.In, L.Grid));
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  const Function *Owner = Variable ? Known.ownerOf(*Variable) : nullptr;
  if (!Owner)
    return {L.In, Source};
  const ArrayRef Changes = Known.writesIn(*Owner).changesOf(*Variable);
  // A pointer, a reference or a lambda may mend it.
  if (!llvm::all_of(Changes, llvm::IsaAndPresentPred<BinaryOperator>))
    return {L.In, Source};
  for (const Stmt *Change : llvm::reverse(Changes)) {
    const auto *Set = cast<BinaryOperator>(Change);
    if (Known.isDead(*Owner, *Set))
      break;
    if (!leadsTo(U.sources(), *Owner, *Set, Name->getLocation())) {
      if (!isForOtherCase(*Owner, *Set, *Variable))
        break;
      continue;
    }
    if (const auto *Field = dyn_cast<MemberExpr>(Set->getLHS());
        Field && nameOf(Field->getMemberDecl()) != Side.Path.back())
      continue;
    if (Set->getOpcode() != BO_Assign)
      break;
    return {Owner, Known.source(*Owner, {Set->getRHS(), {}})};
  }
  return {L.In, Source};
}

const CallExpr *truncatedCeilingOf(Unit &U, const Launch &L, unsigned Axis) {
  const Use Side = lastSourceOf(U, L, Axis);
  const Function *In = Side.In;
  const auto *Ceiling = dyn_cast_or_null<CallExpr>(Side.At);
  HostNumbers Counts(U, *In, /*Count=*/1);
  // `blocksFor(n)` may be the one that rounds.
  if (const Function *Helper =
          Ceiling ? U.code().find(Ceiling->getDirectCallee()) : nullptr;
      Helper && Helper->statementsOf<ReturnStmt>().size() == 1 &&
      remainderTestsOf(*Helper).empty()) {
    for (const Expr *Argument : Ceiling->arguments())
      Counts.of({Argument, {}}, /*MayChoose=*/true);
    In = Helper;
    Ceiling = dyn_cast_or_null<CallExpr>(U.get<Values>().source(
        *In, {cast<ReturnStmt>(In->statementsOf<ReturnStmt>().front())
                  ->getRetValue(),
              {}}));
  }
  // `ceil(workers / 256.0)`, where `workers` is such a call too.
  if (const BinaryOperator *Outer = divisionIn(U, *In, Ceiling);
      Outer && Outer->getType()->isRealFloatingType())
    Ceiling = dyn_cast_or_null<CallExpr>(
        U.get<Values>().source(*In, {Outer->getLHS(), {}}));
  const Expr *Items = truncatedIn(U, *In, Ceiling);
  if (Items && In == Side.In)
    Counts.of({Items, {}}, /*MayChoose=*/true);
  if (!Items || (In != Side.In && Counts.chosen() == 0) ||
      (Counts.chosen() > 0 && Counts.testsRemainder()))
    return nullptr;
  return Ceiling;
}

} // namespace cuda_tidy
