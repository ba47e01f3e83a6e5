#include "analysis/device/Witnesses.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Gaps.h"
#include "analysis/device/LaunchConditions.h"
#include "analysis/device/WitnessShapes.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/value/Facts.h"
#include "analysis/value/LaunchFacts.h"
#include "arch/Gpus.h"
#include <cmath>

using namespace clang;

namespace cuda_tidy {

/// How many blocks \p Count needs, going by the blocks for the even count
/// and for four times as many. They grow with one count, or with two.
static double blocksFor(int64_t Count, double OfEven, double OfMany) {
  const int Power = OfMany > 8 * OfEven ? 2 : 1;
  return (OfMany - OfEven) * std::pow(Count, Power) /
         (std::pow(4 * EvenCount, Power) - std::pow(EvenCount, Power));
}

/// How many items \p W rounds up to whole blocks along \p Axis, or 0.
static int64_t itemsAlong(const Witness &W, unsigned Axis) {
  const auto IsRoundedUp = [&](int64_t Items) {
    return Items > 0 && Items % W.Shape.Size[Axis] != 0 &&
           llvm::divideCeil(Items, W.Shape.Size[Axis]) == W.Shape.Grid[Axis];
  };
  int64_t Most = IsRoundedUp(OddCount) ? OddCount : 0;
  for (const auto &Value : llvm::make_second_range(W.Shape.Given))
    if (Value > Most && IsRoundedUp(*Value))
      Most = *Value;
  return Most;
}

/// None if its block is not known. Without \p Chooses, no count is.
static std::optional<Witness> witnessOf(Unit &U, const Launch &L,
                                        const Function &Kernel, bool Chooses) {
  const auto &Limits = commonLimits();
  const auto GridFor = [&](HostNumbers &Numbers) {
    return sidesOf(Numbers, L.Grid, Limits.Grid, /*MayChoose=*/Chooses);
  };
  const Function &F = *L.In;
  HostNumbers Even(U, F, EvenCount), Odd(U, F, OddCount),
      Many(U, F, 4 * EvenCount), None(U, F, 0);
  const bool IsChoice = U.get<EventGraphs>().isOptional(F, *L.Call);
  for (HostNumbers *Each : {&Even, &Odd, &Many, &None})
    Each->TrustsCallers = !IsChoice;
  // `switch (threads) { case 256:` says what the block is, as does an `if`.
  if (const Operand Width = L.Block.field("x"); !None.of(Width))
    if (const Fact Threads = Facts(U, Facts::AsSize).of(F, Width);
        Threads.exact() && !any(Threads.RestsOn & Assumption::CallersInSight))
      for (HostNumbers *Each : {&Even, &Odd, &Many, &None})
        Each->fix(U.get<Values>().term(F, Width).uncast(), *Threads.exact());
  std::optional<Sides> Block = sidesOf(None, L.Block, Limits.Block, false);
  const bool ChoosesBlock =
      !Block && Chooses && !mayRuleOutCounts(U, L) &&
      None.of(L.Block.field("y")) == 1 &&
      llvm::all_of(std::array{&Even, &Odd, &Many}, [&](HostNumbers *Each) {
        return Each->fix(L.Block.field("x"), UsualWidth);
      });
  if (ChoosesBlock)
    Block = sidesOf(Even, L.Block, Limits.Block, false);
  if (!Block)
    return std::nullopt;
  Witness W{{*Block, /*IsKnown=*/true}, &L};
  W.IsBlockChosen = ChoosesBlock;
  const std::optional<Sides> OfEven = GridFor(Even), OfOdd = GridFor(Odd),
                             OfMany = GridFor(Many);
  // A grid that is rounded down says that the count is a multiple of the block.
  bool TakesAny =
      OfEven && OfOdd && OfMany && Even.chosen() > 0 && !Odd.testsRemainder();
  std::array<bool, 3> RoundsUp{};
  for (unsigned Axis = 0; TakesAny && Axis < 3; ++Axis) {
    RoundsUp[Axis] = (*OfMany)[Axis] > (*OfEven)[Axis] && (*Block)[Axis] > 1;
    const auto Needed = [&](int64_t Count) {
      return blocksFor(Count, (*OfEven)[Axis], (*OfMany)[Axis]);
    };
    TakesAny = (*OfOdd)[Axis] >= Needed(OddCount);
    W.HasSpareBlock |=
        RoundsUp[Axis] && (*OfEven)[Axis] >= Needed(EvenCount) + 1;
  }
  HostNumbers &Numbers = TakesAny ? Odd : OfEven || ChoosesBlock ? Even : None;
  W.Shape = shapeOf(L, Kernel, *Block, TakesAny ? OfOdd : OfEven, Numbers);
  W.Whole = shapeOf(L, Kernel, *Block, OfEven, Even);
  W.Count = Numbers.chosen() == 0 && !ChoosesBlock ? 0
            : TakesAny                             ? OddCount
                                                   : EvenCount;
  for (unsigned Axis = 0; TakesAny && Axis < 3; ++Axis)
    W.Items[Axis] = RoundsUp[Axis] ? itemsAlong(W, Axis) : 0;
  if (W.Count == 0 || !None.of(L.SharedBytes))
    W.SharedBytes = Numbers.of(L.SharedBytes).value_or(0);
  W.IsOptional = mayRuleOutCounts(U, L, W.Count != 0 ? &Numbers : nullptr);
  W.Shape.Tied = testedParameters(U, L, Kernel);
  addBuffers(U, Numbers, W);
  return W;
}

Witnesses::Witnesses(Unit &U) : U(U) {
  for (const Launch &L : U.get<Launches>().all())
    Written[U.code().find(L.Kernel)].push_back(&L);
}

std::string Witness::assumption() const {
  if (LoopBound)
    return "assuming that '" + LoopBound->getNameAsString() + "' is " +
           std::to_string(Count);
  if (IsOfSharedSize)
    return "assuming that the count behind that size is " +
           std::to_string(Count);
  return "assuming that " +
         (IsBlockChosen ? "the block has " + std::to_string(Shape.threads()) +
                              " threads, and that "
                        : "") +
         "each count behind the grid is " + std::to_string(Count);
}

ArrayRef<Witness> Witnesses::of(const Function &Kernel) {
  const auto [Entry, IsNew] = Known.try_emplace(&Kernel);
  if (IsNew)
    Entry->second = find(Kernel);
  if (U.get<KernelLaunches>().of(Kernel).size() > budget::WitnessedLaunches)
    U.get<Gaps>().add({{&Kernel, GapCause::Simulation}});
  return Entry->second;
}

std::vector<Witness> Witnesses::find(const Function &Kernel) {
  std::vector<Witness> All;
  const auto Add = [&](Witness &W, const LaunchFacts &Known) {
    W.HasSeveralBlocks = llvm::any_of(
        Known.Grid, [](const Fact &Side) { return Side.Range.Highest > 1; });
    const auto Numbers = [](const Witness &Of) {
      SmallVector<int64_t> Sizes{Of.SharedBytes, Of.IsOptional, Of.Count};
      for (const Buffer &Each : llvm::make_second_range(Of.Buffers))
        Sizes.push_back(Each.After);
      return std::tuple(Of.Shape.Size, Of.Shape.Grid, Of.Shape.Given,
                        Of.Shape.Fields, Sizes, Of.Foreign);
    };
    if (W.Shape.threads() <= commonLimits().ThreadsPerBlock &&
        llvm::none_of(All,
                      [&](auto &Old) { return Numbers(Old) == Numbers(W); }))
      All.push_back(std::move(W));
  };
  const auto Here = Written.lookup(&Kernel);
  // Those of other files come last.
  for (const auto [At, Known] :
       llvm::enumerate(U.get<KernelLaunches>().of(Kernel).take_front(
           budget::WitnessedLaunches))) {
    std::optional<Witness> W;
    if (At < Here.size()) {
      const Launch &L = *Here[At];
      W = witnessOf(U, L, Kernel, /*Chooses=*/false);
      if (auto Chosen = witnessOf(U, L, Kernel, /*Chooses=*/true);
          Chosen && Chosen->Count != 0)
        Add(*Chosen, Known);
    } else if (llvm::all_of(Known.Block, [](const Fact &Side) {
                 return Side.exact() > 0 && Side.RestsOn == Assumption::None;
               })) {
      W.emplace().Shape.IsKnown = true;
      for (const auto [Side, Given] : llvm::zip(W->Shape.Size, Known.Block))
        Side = std::min<int64_t>(*Given.exact(),
                                 commonLimits().ThreadsPerBlock + 1);
    }
    if (W)
      Add(*W, Known);
  }
  return All;
}

} // namespace cuda_tidy
