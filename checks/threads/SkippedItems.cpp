#include "threads/SkippedItems.h"
#include "llvm/ADT/BitVector.h"

namespace cuda_tidy {

/// The axis of the one `threadIdx` in \p Index, if that is made of launch
/// indices alone, with a `blockIdx`. A constant would show that a thread has
/// several items.
static std::optional<unsigned> axisOfPlainIndex(const Term &Index) {
  constexpr unsigned Leaves = 3;
  SmallVector<const Term *, Leaves> All;
  for (const Term *Part : operandsOf(Op::Add, Index))
    llvm::append_range(All, operandsOf(Op::Multiply, *Part));
  const auto Count = [&](Op Kind) {
    return llvm::count_if(All, [&](const Term *T) { return T->Kind == Kind; });
  };
  if (All.size() != Leaves || Count(Op::ThreadIndex) != 1 ||
      Count(Op::BlockIndex) == 0 ||
      !llvm::all_of(All, [](const Term *T) { return isLaunchIndex(*T); }))
    return std::nullopt;
  const int64_t Axis = findIn(Index, [](const Term &T) {
                         return T.Kind == Op::ThreadIndex;
                       })->Value;
  // In `blockIdx.x * blockDim.y + threadIdx.y`, a row of threads has an item.
  return findIn(Index,
                [&](const Term &T) {
                  return T.Kind == Op::BlockIndex && T.Value != Axis;
                })
             ? std::nullopt
             : std::optional<unsigned>(Axis);
}

static int64_t valueIn(const Term &T, const BlockShape &Shape, int64_t Block,
                       int64_t Thread) {
  const Term &Plain = T.uncast();
  const auto Side = [&](unsigned At) {
    return valueIn(*Plain.Operands[At], Shape, Block, Thread);
  };
  switch (Plain.Kind) {
  case Op::ThreadIndex:
    return Thread;
  case Op::BlockIndex:
    return Block;
  case Op::BlockSize:
    return Shape.Size[Plain.Value];
  case Op::GridSize:
    return Shape.Grid[Plain.Value];
  default:
    return Plain.Kind == Op::Add ? Side(0) + Side(1) : Side(0) * Side(1);
  }
}

/// Whether \p Index picks the elements that \p Test lets the kernel use, and
/// no loop goes on from there.
static bool picksAllItems(const Program &Code, const Step &Test,
                          const Term &Index) {
  bool IsUsed = false;
  for (const Step &S : Code.Steps) {
    if (!S.isAccess() || S.Memory != Step::Global ||
        !findUnder(*S.Subject, isPolynomial,
                   [&](const Term &T) { return areAlike(T, Index); }))
      continue;
    if (findIn(*S.Subject, [](const Term &T) { return T.Kind == Op::Phi; }))
      return false;
    IsUsed |= llvm::is_contained(Code.controlsOf(S), &Test);
  }
  return IsUsed;
}

std::optional<SkippedItem> skippedItemOf(const Program &Code,
                                         const Witness &W) {
  constexpr int64_t MostItems = 1 << 22;
  const BlockShape &Shape = W.Shape;
  if (llvm::is_contained(Shape.Grid, 0U))
    return std::nullopt;
  llvm::SmallPtrSet<const Term *, 4> Replayed;
  for (const Step &S : Code.Steps) {
    if (S.What != Step::Branch || S.test().Kind != Op::Less)
      continue;
    const Term &Index = S.test().Operands[0]->uncast();
    const std::optional<unsigned> Axis = axisOfPlainIndex(Index);
    if (!Axis || axisOfGridIndex(Index))
      continue;
    const int64_t Items = Shape.numberOf(*S.test().Operands[1]).value_or(0);
    // The last block is the one that the count ends in.
    const int64_t Size = Shape.Size[*Axis], Blocks = Shape.Grid[*Axis];
    if (Blocks < 2 || llvm::divideCeilSigned(Items, Size) != Blocks ||
        Items > MostItems || Replayed.contains(&Index) ||
        !picksAllItems(Code, S, Index))
      continue;
    Replayed.insert(&Index);
    llvm::BitVector HasThread(Items);
    for (const int64_t Rank : llvm::seq(Blocks * Size))
      if (const int64_t Item = valueIn(Index, Shape, Rank / Size, Rank % Size);
          Item < Items)
        HasThread.set(Item);
    if (!HasThread.all())
      return SkippedItem{&S, HasThread.find_first_unset()};
  }
  return std::nullopt;
}

} // namespace cuda_tidy
