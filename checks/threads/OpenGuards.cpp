#include "threads/OpenGuards.h"
#include "analysis/code/Syntax.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// `index < count`, or its opposite, in any spelling.
struct CountTest {
  const Term *Index, *Count;
  bool HoldsInside;
};

} // namespace

static std::optional<CountTest> countTestIn(const Program &Code,
                                            const Expr &E) {
  const auto *Test = dyn_cast<BinaryOperator>(E.IgnoreParenImpCasts());
  if (!Test || !Test->isRelationalOp())
    return std::nullopt;
  const Term *Left = Code.Values.lookup(Test->getLHS()->IgnoreParens()),
             *Right = Code.Values.lookup(Test->getRHS()->IgnoreParens());
  if (!Left || !Right)
    return std::nullopt;
  const bool IsLess = llvm::is_contained({BO_LT, BO_LE}, Test->getOpcode());
  const bool IsTurned = readsBlockIndex(*Right);
  if (IsTurned)
    std::swap(Left, Right);
  if (readsBlockIndex(*Right) || Right->UniformIn != Uniformity::Block)
    return std::nullopt;
  return CountTest{&Left->uncast(), &Right->uncast(), IsLess != IsTurned};
}

/// A global access that grows with all \p Indices, and that nothing guards
/// along their axes but \p Test, a part of \p If. One of any \p Counts is its
/// pitch.
static const Step *accessBehind(const Program &Code, const IfStmt &If,
                                const Expr &Test, bool IsInside,
                                ArrayRef<const Term *> Indices,
                                ArrayRef<const Term *> Counts) {
  const Function &F = Code.root();
  const auto IsOwn = [&](const Step *Branch) {
    return Branch->Condition &&
           F.encloses(&Test, Branch->Condition->IgnoreParenImpCasts());
  };
  const auto MayBound = [&](const Step *Branch) {
    return !IsOwn(Branch) &&
           findUnder(
               *Branch->Subject,
               [](const Term &T) { return T.Kind != Op::Load; },
               [&](const Term &T) {
                 return T.Kind == Op::BlockIndex &&
                        llvm::any_of(Indices, [&](const Term *Index) {
                          return axisOfGridIndex(*Index) == T.Value;
                        });
               });
  };
  const auto Grows = [](const Term &T) {
    return isPolynomial(T) || T.Kind == Op::Divide;
  };
  for (const Step &S : Code.Steps) {
    const auto Uses = [&](const Term *Index) {
      return findUnder(*S.Subject, Grows,
                       [&](const Term &T) { return areAlike(T, *Index); });
    };
    const auto IsPitch = [&](const Term *Count) {
      return findUnder(*S.Subject, Grows, [&](const Term &T) {
        return T.Kind == Op::Multiply &&
               llvm::any_of(operandsOf(Op::Multiply, T),
                            [&](const Term *Factor) {
                              return areAlike(*Factor, *Count);
                            });
      });
    };
    if (!S.isAccess() || S.Memory != Step::Global ||
        !llvm::all_of(Indices, Uses) ||
        (!Counts.empty() && llvm::none_of(Counts, IsPitch)))
      continue;
    const Stmt *Site = S.siteIn(&Code.Frames.front());
    const SmallVector<const Step *> Controls = Code.controlsOf(S);
    if (Site && F.encloses(If.getThen(), Site) == IsInside &&
        llvm::any_of(Controls, IsOwn) && llvm::none_of(Controls, MayBound))
      return &S;
  }
  return nullptr;
}

/// \p Part is the condition of \p If, or one of those that it joins.
static std::optional<OpenGuard>
openGuardAt(const Program &Code, const IfStmt &If, const Expr &Part) {
  const Expr &Whole = *Part.IgnoreParenImpCasts();
  const auto Found = [&](OpenGuard::Kind What, bool HoldsInside,
                         ArrayRef<const Term *> Indices,
                         ArrayRef<const Term *> Counts = {}) {
    const Step *By =
        HoldsInside || alwaysLeaves(If.getThen())
            ? accessBehind(Code, If, Whole, HoldsInside, Indices, Counts)
            : nullptr;
    return By ? std::optional(OpenGuard{What, &Whole, By}) : std::nullopt;
  };
  if (const std::optional<CountTest> One = countTestIn(Code, Whole))
    return One->Index->Kind == Op::Remainder && !One->Count->constant() &&
                   axisOfGridIndex(*One->Index->Operands[0]) &&
                   areAlike(*One->Index->Operands[1], *One->Count)
               ? Found(OpenGuard::Remainder, One->HoldsInside,
                       One->Index->Operands[0])
               : std::nullopt;
  const auto *Pair = dyn_cast<BinaryOperator>(&Whole);
  if (!Pair || !Pair->isLogicalOp())
    return std::nullopt;
  const bool IsEither = Pair->getOpcode() == BO_LOr;
  // `(x >= width && y >= height) || z >= depth`
  if (IsEither == alwaysLeaves(If.getThen()))
    for (const Expr *Side : {Pair->getLHS(), Pair->getRHS()})
      if (const std::optional<OpenGuard> Open = openGuardAt(Code, If, *Side))
        return Open;
  const auto First = countTestIn(Code, *Pair->getLHS()),
             Second = countTestIn(Code, *Pair->getRHS());
  // `x < 1 || y < 1` and `x >= r && y >= r` tell the border from the rest.
  const auto IsOfSide = [&](const std::optional<CountTest> &Each) {
    return Each && Each->HoldsInside == IsEither &&
           axisOfGridIndex(*Each->Index) && Each->Count->holder();
  };
  if (!IsOfSide(First) || !IsOfSide(Second) ||
      axisOfGridIndex(*First->Index) == axisOfGridIndex(*Second->Index))
    return std::nullopt;
  // A margin, as in `x < radius || y < radius`, is no count of items.
  return areAlike(*First->Count, *Second->Count)
             ? std::nullopt
             : Found(OpenGuard::EitherAxis, IsEither,
                     {First->Index, Second->Index},
                     {First->Count, Second->Count});
}

std::optional<OpenGuard> openGuardIn(const Program &Code) {
  for (const Stmt *S : Code.root().statementsOf<IfStmt>())
    if (const auto &If = *cast<IfStmt>(S); If.getCond() && !If.getElse())
      if (const std::optional<OpenGuard> Open =
              openGuardAt(Code, If, *If.getCond()))
        return Open;
  return std::nullopt;
}

} // namespace cuda_tidy
