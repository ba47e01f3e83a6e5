// cuda-grid-rounding: a grid is rounded down, so the last items get no thread.
//
//   mark<<<ceil(n / 256), 256>>>(v, n);

#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/device/Witnesses.h"
#include "analysis/value/Facts.h"
#include "analysis/value/HostNumbers.h"
#include "threads/ThreadCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class GridRoundingCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

private:
  void checkThreads(Unit &U, const Pass &P) override;
  bool checkCeiling(Unit &U, const Launch &L, unsigned Axis);
  bool checkQuotient(Unit &U, const Launch &L, const Program &Code,
                     unsigned Axis);
  void checkCover(const Program &Code, const Witness &W, unsigned Axis);
};

} // namespace

/// The `n` in a call `ceil(n / size)` that divides integers, or null.
static const Expr *truncatedIn(Unit &U, const Function &F,
                               const CallExpr *Call) {
  if (!Call || Call->getNumArgs() != 1 ||
      U.code().find(Call->getDirectCallee()) ||
      !llvm::is_contained({"ceil", "ceilf"}, nameOf(Call->getDirectCallee())))
    return nullptr;
  const auto *Division = dyn_cast_or_null<BinaryOperator>(
      U.get<Values>().source(F, {Call->getArg(0), {}}));
  if (!Division || Division->getOpcode() != BO_Div ||
      !Division->getType()->isIntegerType())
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

/// Whether a thread may go on to other items along \p Axis.
static bool coversMore(const Program &Code, unsigned Axis) {
  return llvm::any_of(Code.Pool.all(), [&](const Term &T) {
    return (T.Kind == Op::GridSize && T.Value == Axis) ||
           (T.Kind == Op::Phi && axisOfGridIndex(*T.Operands[0]) == Axis);
  });
}

bool GridRoundingCheck::checkCeiling(Unit &U, const Launch &L, unsigned Axis) {
  const auto *Ceiling = dyn_cast_or_null<CallExpr>(U.get<Values>().source(
      *L.In, L.Grid.field(StringRef("xyz").substr(Axis, 1))));
  const Expr *Items = truncatedIn(U, *L.In, Ceiling);
  HostNumbers Counts(U, *L.In, /*Count=*/1);
  if (!Items ||
      (Counts.of({Items, {}}, /*MayChoose=*/true) && Counts.testsRemainder()))
    return false;
  report(Ceiling->getBeginLoc(),
         "the division is done in integers, so there is nothing left "
         "to round up and the last items get no thread");
  return true;
}

/// A tensor may have any size, and a kernel that tests its index against that
/// size expects as much.
bool GridRoundingCheck::checkQuotient(Unit &U, const Launch &L,
                                      const Program &Code, unsigned Axis) {
  Values &Known = U.get<Values>();
  const StringRef Side = StringRef("xyz").substr(Axis, 1);
  const Term &Blocks = Known.term(*L.In, L.Grid.field(Side)).uncast();
  if (Blocks.Kind != Op::Divide || !(Blocks.Operands[1]->constant() > 1) ||
      Blocks.Operands[1]->constant() !=
          Known.integer(*L.In, L.Block.field(Side)))
    return false;
  const Term &Items = Blocks.Operands[0]->uncast();
  const Framework Asks = frameworkCalledBy(Items.Origin);
  HostNumbers Counts(U, *L.In, /*Count=*/1);
  if ((Asks != Framework::Count && Asks != Framework::Extent) ||
      !Counts.of(L.Grid.field(Side), /*MayChoose=*/true) ||
      Counts.testsRemainder())
    return false;
  for (const Step &S : Code.Steps) {
    const Term *Test = S.What == Step::Branch ? &S.test() : nullptr;
    const auto *Bound = dyn_cast_or_null<ParmVarDecl>(
        Test && Test->Kind == Op::Less &&
                axisOfGridIndex(*Test->Operands[0]) == Axis
            ? Test->Operands[1]->uncast().Variable
            : nullptr);
    if (!Bound || &Known.term(*L.In, {L.argument(*L.Kernel->getParamDecl(
                                          Bound->getFunctionScopeIndex())),
                                      {}})
                          .uncast() != &Items)
      continue;
    report(L.Call->getBeginLoc(),
           "the grid is rounded down, so the last items get no thread");
    note(S.At->getBeginLoc(), "the kernel expects a thread for each");
    return true;
  }
  return false;
}

/// Reports a kernel whose one guard is `i < n`, in a grid of fewer threads.
void GridRoundingCheck::checkCover(const Program &Code, const Witness &W,
                                   unsigned Axis) {
  const auto Tests = llvm::make_filter_range(Code.Steps, [&](const Step &S) {
    return S.What == Step::Branch &&
           findUnder(
               *S.Subject, [](const Term &T) { return T.Kind != Op::Load; },
               [&](const Term &T) {
                 return T.Kind == Op::BlockIndex && T.Value == Axis;
               });
  });
  const Term *Test =
      llvm::hasSingleElement(Tests) ? &Tests.begin()->test() : nullptr;
  if (!Test || Test->Kind != Op::Less ||
      axisOfGridIndex(*Test->Operands[0]) != Axis)
    return;
  const Term &Index = *Test->Operands[0], &Bound = Test->Operands[1]->uncast();
  const auto Given = W.Shape.Given.find(Bound.Variable);
  const int64_t Items =
      (Given == W.Shape.Given.end() ? Bound.constant() : Given->second)
          .value_or(0);
  const int64_t Threads = int64_t(W.Shape.Grid[Axis]) * W.Shape.Size[Axis];
  // A block of `blockIdx.x * 512 + threadIdx.x` may have 256 threads, and a
  // thread may write `v[i + n / 2]` too.
  const bool HasOneItem = !findIn(Index, [&](const Term &T) {
    return T.constant() && T.Value != W.Shape.Size[Axis];
  }) && llvm::all_of(accessesOf(Code), [&](const Access &A) {
    const auto Parts = summandsOf(A);
    return A.By->What == Step::Read || A.By->Memory != Step::Global ||
           (Parts.size() == 1 && areAlike(*Parts[0].Value, Index) &&
            Parts[0].Scale == A.By->Bytes);
  });
  // One block for many items is a test's, or a warm-up.
  if (W.Shape.Grid[Axis] < 2 || Items <= Threads ||
      (W.Count != 0 && Bound.constant()) || !HasOneItem)
    return;
  report(W.From->Call->getBeginLoc(),
         "the grid is too small, so " + Twine(Items - Threads) + " of " +
             Twine(Items) + " items get no thread");
  note(Tests.begin()->At->getBeginLoc(),
       "the kernel expects a thread for each");
  if (W.Count != 0)
    note(W.From->Call->getBeginLoc(), W.assumption());
}

void GridRoundingCheck::checkThreads(Unit &U, const Pass &) {
  llvm::DenseMap<std::pair<const Function *, const FunctionDecl *>, unsigned>
      Times;
  for (const Launch &L : U.get<Launches>().all())
    ++Times[{L.In, L.Kernel}];
  llvm::DenseMap<std::pair<const Program *, unsigned>, bool> Loops;
  for (const Launch &L : U.get<Launches>().all()) {
    const Function *Kernel = U.code().find(L.Kernel);
    const Program *Code = Kernel ? U.get<Programs>().of(*Kernel) : nullptr;
    for (unsigned Axis = 0; Code && Axis < 3; ++Axis) {
      const auto [Known, IsNew] = Loops.try_emplace({Code, Axis});
      if (IsNew)
        Known->second = coversMore(*Code, Axis);
      // A second launch may cover the rest.
      if (Known->second || checkCeiling(U, L, Axis) ||
          Times[{L.In, L.Kernel}] > 1 || checkQuotient(U, L, *Code, Axis))
        continue;
      for (const Witness &W : U.get<Witnesses>().of(*Kernel))
        if (W.From == &L && !W.IsOptional && !W.IsBlockChosen)
          checkCover(*Code, W, Axis);
    }
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createGridRoundingCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<GridRoundingCheck>(Name, Context);
}

} // namespace cuda_tidy
