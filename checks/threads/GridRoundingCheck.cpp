// cuda-grid-rounding: a grid is rounded down, so the last items get no thread.
//
//   mark<<<ceil(n / 256), 256>>>(v, n);

#include "analysis/code/Names.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/value/Facts.h"
#include "analysis/value/Launches.h"
#include "threads/ThreadCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class GridRoundingCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

private:
  void checkThreads(Unit &U, const Pass &P) override;
  void checkSide(Unit &U, const Launch &L, unsigned Axis);
};

} // namespace

/// The integer division that \p E is, behind casts and behind one `ceil`.
static const BinaryOperator *divisionIn(Unit &U, const Function &F,
                                        const Expr *E,
                                        const CallExpr *&Ceiling) {
  Ceiling = dyn_cast_or_null<CallExpr>(E);
  if (Ceiling) {
    if (Ceiling->getNumArgs() != 1 ||
        U.code().find(Ceiling->getDirectCallee()) ||
        !llvm::is_contained({"ceil", "ceilf"},
                            nameOf(Ceiling->getDirectCallee())))
      return nullptr;
    E = Ceiling->getArg(0)->IgnoreParenCasts();
    if (isa<DeclRefExpr>(E))
      E = U.get<Values>().source(F, {E, {}});
  }
  const auto *Division = dyn_cast_or_null<BinaryOperator>(E);
  return Division && Division->getOpcode() == BO_Div &&
                 Division->getType()->isIntegerType()
             ? Division
             : nullptr;
}

/// The test by which \p Code keeps its index along \p Axis below \p Count.
static const Step *guardBy(const Program &Code, unsigned Axis,
                           const VarDecl &Count) {
  for (const Step &S : Code.Steps)
    if (S.What == Step::Branch && !isLoop(S.At) &&
        findIn(*S.Subject, [&](const Term &T) {
          return T.Kind == Op::Less &&
                 axisOfGridIndex(*T.Operands[0]) == Axis &&
                 T.Operands[1]->uncast().Variable == &Count;
        }))
      return &S;
  return nullptr;
}

void GridRoundingCheck::checkSide(Unit &U, const Launch &L, unsigned Axis) {
  Values &Known = U.get<Values>();
  const Function &F = *L.In;
  const Operand Side = L.Grid.field(StringRef("xyz").substr(Axis, 1));
  const Expr *Written = Known.source(F, Side);
  const CallExpr *Ceiling = nullptr;
  const BinaryOperator *Division = divisionIn(
      U, F, Written ? Written->IgnoreParenCasts() : nullptr, Ceiling);
  if (!Division)
    return;
  const Operand Items{Division->getLHS(), {}}, PerBlock{Division->getRHS(), {}};
  const Term &Count = Known.term(F, Items).uncast();
  const Fact OfCount = Facts(U, Facts::AsSize).of(F, Items);
  const std::optional<int64_t> Size =
      Facts(U, Facts::AsSize).of(F, PerBlock).exact();
  const bool IsWhole =
      Size > 0 && OfCount.exact().value_or(OfCount.Stride) % *Size == 0;
  // `(n + 255) / 256` is rounded up already.
  const Expr *Dividend = Known.source(F, Items);
  const auto *Sum = dyn_cast_or_null<BinaryOperator>(Dividend);
  const Function *Kernel = U.code().find(L.Kernel);
  const Program *Code = Kernel ? U.get<Programs>().of(*Kernel) : nullptr;
  if (IsWhole || (Sum && Sum->isAdditiveOp()) || !Code ||
      // A loop with the stride of the grid covers the rest.
      llvm::any_of(Code->Pool.all(), [&](const Term &T) {
        return T.Kind == Op::GridSize && T.Value == Axis;
      }))
    return;
  if (Ceiling)
    return report(Ceiling->getBeginLoc(),
                  "the division is done in integers, so there is nothing left "
                  "to round up and the last items get no thread");

  // The count may be a multiple by contract, unless it is known not to be.
  if (!OfCount.exact() || !Size ||
      U.get<EventGraphs>().isOptional(F, *L.Call) ||
      Known.integer(F, L.Block.field(StringRef("xyz").substr(Axis, 1))) != Size)
    return;
  for (const auto [Own, Declared] :
       llvm::zip(Kernel->decl().parameters(), L.Kernel->parameters())) {
    const Term &Given = Known.term(F, {L.argument(*Declared), {}}).uncast();
    if (&Given != &Count && Given.constant() != OfCount.exact())
      continue;
    if (const Step *Guard = guardBy(*Code, Axis, *Own)) {
      report(Division->getBeginLoc(),
             "the grid is rounded down, so " + Twine(*OfCount.exact() % *Size) +
                 " of " + Twine(*OfCount.exact()) + " items get no thread");
      return note(Guard->At->getBeginLoc(),
                  "the kernel expects a thread for each of '" + Own->getName() +
                      "'");
    }
  }
}

void GridRoundingCheck::checkThreads(Unit &U, const Pass &) {
  for (const Launch &L : U.get<Launches>().all())
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      checkSide(U, L, Axis);
}

std::unique_ptr<tidy::ClangTidyCheck>
createGridRoundingCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<GridRoundingCheck>(Name, Context);
}

} // namespace cuda_tidy
