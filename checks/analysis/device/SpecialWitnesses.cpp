// The witnesses that each suit one question.

#include "analysis/code/Budgets.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Nests.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/LaunchConditions.h"
#include "analysis/device/Padding.h"
#include "analysis/device/WitnessShapes.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/value/Facts.h"
#include "arch/Gpus.h"

using namespace clang;

namespace cuda_tidy {

/// The greatest part of \p Blocks that is no whole number of blocks of \p Size
/// and needs just so many, as `n` does in `(n + 255) / 256`; or null.
static const Term *itemsIn(HostNumbers &Numbers, const Term &Blocks,
                           int64_t Size) {
  const std::optional<int64_t> Count = Numbers.of(Blocks);
  const Term *Found = nullptr;
  if (Count > 1 && Size > 1)
    findIn(Blocks, [&](const Term &Part) {
      const int64_t Items = Part.constant() ? 0 : Numbers.of(Part).value_or(0);
      if (Items > 0 && Items % Size != 0 &&
          llvm::divideCeilSigned(Items, Size) == Count &&
          (!Found || Items > Numbers.of(*Found)))
        Found = &Part;
      return false;
    });
  return Found;
}

/// Whether the launching function compares \p Size, or has a helper test its
/// remainder.
static bool isTested(Unit &U, const Launch &L, const Term &Size) {
  return llvm::any_of(
      U.get<Nests>().all<BinaryOperator, CallExpr>(outermostOf(*L.In)),
      [&](const Use &Place) {
        const auto Is = [&](const Expr *E) {
          return &U.get<Values>().term(*Place.In, {E, {}}).uncast() == &Size;
        };
        if (const auto *Test = dyn_cast<BinaryOperator>(Place.At))
          return Test->isEqualityOp() && Is(Test->getLHS()) &&
                 !isNullPointer(*Test->getRHS(), U.context());
        const auto &Call = *cast<CallExpr>(Place.At);
        const Function *Helper = U.code().find(Call.getDirectCallee());
        return Helper && !Helper->runsOnDevice() &&
               !remainderTestsOf(*Helper).empty() &&
               llvm::any_of(Call.arguments(), Is);
      });
}

/// Whether the launching function multiplies its way to all threads along an
/// axis of \p W, as it does to make a padded tensor.
static bool countsExtraThreads(Unit &U, HostNumbers &Numbers,
                               const Witness &W) {
  return llvm::any_of(
      U.get<Nests>().all<BinaryOperator>(outermostOf(*W.From->In)),
      [&](const Use &Place) {
        const Term &T = U.get<Values>().term(*Place.In, {Place.At, {}});
        return T.Kind == Op::Multiply &&
               llvm::any_of(llvm::seq(3U), [&](unsigned Axis) {
                 return W.Items[Axis] != 0 &&
                        Numbers.of(T) ==
                            int64_t(W.Shape.Grid[Axis]) * W.Shape.Size[Axis];
               });
      });
}

/// Gives \p Items to each size that \p L works out by a division and then
/// rounds up to whole blocks, as that of a convolution's output. One number for
/// all its counts would leave it tiny, or below 0.
static bool fixQuotients(Unit &U, const Launch &L, HostNumbers &Numbers,
                         int64_t Items) {
  const auto IsQuotient = [](const Term &T) {
    return T.Kind == Op::Divide && !T.Operands[1]->uncast().constant();
  };
  bool HasOne = false;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const Term &Blocks = U.get<Values>().term(*L.In, sideOf(L.Grid, Axis));
    const int64_t Size = Numbers.of(sideOf(L.Block, Axis)).value_or(0);
    const auto IsRoundedUp = [&](const Term &Part) {
      const auto Parts = operandsOf(Op::Add, Part);
      if (llvm::none_of(Parts, [&](auto *T) { return IsQuotient(*T); }) ||
          !Facts(U, Facts::AsSize).of(Part).allows(Items) ||
          isTested(U, L, Part))
        return false;
      return llvm::all_of(std::array{4 * Size, 4 * Size + 1}, [&](int64_t N) {
        HostNumbers Trial = Numbers;
        Trial.fix(Part, N);
        return Trial.of(Blocks) == llvm::divideCeilSigned(N, Size);
      });
    };
    if (const Term *Part = Size > 1 ? findIn(Blocks, IsRoundedUp) : nullptr) {
      Numbers.fix(*Part, Items);
      HasOne = true;
    }
  }
  return HasOne;
}

static void addRoundedUp(Unit &U, const Launch &L, const Function &Kernel,
                         std::vector<Witness> &All) {
  const EventGraph *Own = U.get<EventGraphs>().of(*L.In);
  const Event *Start = Own ? Own->endOf(*L.Call) : nullptr;
  if (!Start || Start->At != L.Call)
    return;
  // A thousand, or a product of three, may be a whole number of blocks.
  std::array<bool, 3> IsCovered{};
  constexpr int64_t OfQuotients = 101;
  for (const int64_t Count :
       {OddCount, int64_t(100), int64_t(10), OfQuotients}) {
    HostNumbers Numbers(U, *L.In, Count), Next(U, *L.In, Count + 1);
    Witness W{{}, &L};
    W.Count = Count;
    for (HostNumbers *Each : {&Numbers, &Next}) {
      Each->TrustsCallers = !U.get<EventGraphs>().isOptional(*L.In, *L.Call);
      W.IsBlockChosen = !Each->of(L.Block.field("x")) &&
                        Each->fix(L.Block.field("x"), UsualWidth);
    }
    if (Count == OfQuotients && !(remainderTestsOf(*L.In).empty() &&
                                  fixQuotients(U, L, Numbers, Count) &&
                                  fixQuotients(U, L, Next, Count + 1)))
      continue;
    // The block may rest on the grid's counts, as `min(n, 256)` does.
    const auto Grid = sidesOf(Numbers, L.Grid, commonLimits().Grid, true),
               Block = sidesOf(Numbers, L.Block, commonLimits().Block, false);
    if (!Block || !Grid || (Numbers.chosen() == 0 && Count != OfQuotients) ||
        Numbers.testsRemainder())
      continue;
    W.IsOptional = mayRuleOutCounts(U, L, &Numbers);
    W.Shape = shapeOf(L, Kernel, *Block, Grid, Numbers);
    for (const auto [Axis, Items, Size] : llvm::enumerate(W.Items, *Block)) {
      const Term &Blocks = U.get<Values>().term(*L.In, sideOf(L.Grid, Axis));
      const Term *Part = itemsIn(Numbers, Blocks, Size);
      // Other counts tell a rounding from a coincidence.
      const auto More = Next.of(Blocks, /*MayChoose=*/true);
      if (!Part || !More || Numbers.of(*Part) > INT32_MAX / 2 ||
          llvm::divideCeilSigned(Next.of(*Part).value_or(0), int64_t(Size)) !=
              More)
        continue;
      Items = *Numbers.of(*Part);
      HostNumbers Whole = Numbers;
      Whole.fix(*Part, 4 * int64_t(Size));
      W.HasSpareBlock |= Whole.of(Blocks) != 4;
    }
    bool IsNew = false;
    for (const auto [Items, Covered] : llvm::zip(W.Items, IsCovered))
      IsNew |= Items != 0 && !std::exchange(Covered, true);
    if (!IsNew || W.Shape.threads() > commonLimits().ThreadsPerBlock)
      continue;
    for (const MemoryUse &Use : Start->Uses)
      if (Use.Written->getType()->isPointerType() &&
          Use.Parameter < Kernel.decl().getNumParams() &&
          !mayBePadded(U, L, Use))
        W.Foreign.push_back(Kernel.decl().getParamDecl(Use.Parameter));
    for (const ParmVarDecl *Parameter : Kernel.decl().parameters())
      if (frameworkOf(Parameter->getType()) == Framework::AccessorClass
              ? !countsExtraThreads(U, Numbers, W)
              : L.argument(*Parameter) &&
                    !mayBePrepared(U, *L.In, *L.argument(*Parameter)))
        W.Foreign.push_back(Parameter);
    All.push_back(std::move(W));
  }
}

std::vector<Witness> Witnesses::roundedUp(const Function &Kernel) {
  std::vector<Witness> All;
  for (const Launch *L :
       ArrayRef(Written[&Kernel]).take_front(budget::WitnessedLaunches))
    addRoundedUp(U, *L, Kernel, All);
  return All;
}

/// The `n` of `for (i = <index in the grid>; i < n; i += ...)`, or null. With
/// \p Side 1, the test is `i <= n`.
static const ParmVarDecl *boundOfGridLoop(const Program &Code, unsigned Side) {
  for (const Step &S : Code.Steps)
    if (S.What == Step::Branch && isLoop(S.At) && S.test().Kind == Op::Less &&
        S.test().Operands[Side]->uncast().Kind == Op::Phi &&
        axisOfGridIndex(*S.test().Operands[Side]->uncast().Operands[0]) == 0U)
      return dyn_cast_or_null<ParmVarDecl>(
          S.test().Operands[1 - Side]->uncast().Variable);
  return nullptr;
}

std::vector<Witness> Witnesses::ofOneRound(const Program &Code) {
  const Function &Kernel = Code.root();
  const ParmVarDecl *Last = boundOfGridLoop(Code, 1),
                    *Bound = Last ? Last : boundOfGridLoop(Code, 0);
  std::vector<Witness> All;
  for (const Launch *L :
       ArrayRef(Written[&Kernel])
           .take_front(Bound ? budget::WitnessedLaunches : 0)) {
    HostNumbers Numbers(U, *L->In, EvenCount);
    const auto Block = sidesOf(Numbers, L->Block, commonLimits().Block, false);
    const Operand Count{L->argument(*Bound), {}};
    if (!Block || !Count.E || Numbers.of(Count) ||
        mayBeRestricted(U, *L->In, Count) || mayRuleOutCounts(U, *L) ||
        (*Block)[0] < 2 || !Numbers.fix(Count, (*Block)[0] - (Last != nullptr)))
      continue;
    Witness W{shapeOf(*L, Kernel, *Block,
                      sidesOf(Numbers, L->Grid, commonLimits().Grid, false),
                      Numbers),
              L};
    W.Count = (*Block)[0] - (Last != nullptr);
    W.LoopBound = Bound;
    addBuffers(U, Numbers, W);
    if (W.Shape.threads() <= commonLimits().ThreadsPerBlock)
      All.push_back(std::move(W));
  }
  return All;
}

std::optional<Witness> witnessOfSharedSize(Unit &U, const Launch &L,
                                           const Function &Kernel,
                                           int64_t Count) {
  HostNumbers Numbers(U, *L.In, Count);
  Numbers.TrustsCallers = !U.get<EventGraphs>().isOptional(*L.In, *L.Call);
  const auto Bytes = Numbers.of(L.SharedBytes, /*MayChoose=*/true);
  const auto Block = sidesOf(Numbers, L.Block, commonLimits().Block, false);
  // Two counts may be tied in ways that one number does not meet.
  if (!Block || Bytes.value_or(0) <= 0 || Numbers.chosen() != 1 ||
      Numbers.testsRemainder() || mayRuleOutCounts(U, L, &Numbers))
    return std::nullopt;
  Witness W{shapeOf(L, Kernel, *Block,
                    sidesOf(Numbers, L.Grid, commonLimits().Grid, false),
                    Numbers),
            &L};
  W.Count = Count;
  W.SharedBytes = *Bytes;
  W.IsOfSharedSize = true;
  W.Shape.Tied = testedParameters(U, L, Kernel);
  // A size that the kernel is not told may have been worked out for it.
  if (W.Shape.threads() > commonLimits().ThreadsPerBlock ||
      !llvm::is_contained(llvm::make_second_range(W.Shape.Given), Count))
    return std::nullopt;
  return W;
}

} // namespace cuda_tidy
