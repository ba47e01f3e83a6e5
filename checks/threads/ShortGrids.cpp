#include "threads/ShortGrids.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/LaunchConditions.h"
#include "analysis/value/Facts.h"
#include "analysis/value/HostNumbers.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// A kernel's test `Index < n`, and what a launch gives it for `n`.
struct ItemBound {
  const Step *Test;
  const Term *Index;
  /// The factors of `n`.
  SmallVector<Operand, 1> Counts;

  /// For an `n` that is no product.
  const Operand &items() const { return Counts.front(); }
};

} // namespace

bool coversMore(const Program &Code, unsigned Axis) {
  return llvm::any_of(Code.Pool.all(), [&](const Term &T) {
    return (T.Kind == Op::GridSize && T.Value == Axis) ||
           (T.Kind == Op::Phi && axisOfGridIndex(*T.Operands[0]) == Axis &&
            // A hash that starts at the index is no loop over items.
            llvm::any_of(Code.Steps, [&](const Step &S) {
              return S.What == Step::Branch &&
                     findIn(*S.Subject,
                            [&](const Term &In) { return &In == &T; });
            }));
  });
}

/// For `v[i].y`, the size of the whole struct.
static std::optional<int64_t> elementSizeOf(const Program &Code,
                                            const Access &A) {
  const auto *Field = dyn_cast<MemberExpr>(A.By->At);
  const std::optional<int64_t> Whole =
      Field && !Field->isArrow() ? sizeOf(Field->getBase()->getType(),
                                          Code.root().decl().getASTContext())
                                 : std::nullopt;
  return Whole > A.Offset ? Whole : A.By->Bytes;
}

/// A block of `blockIdx.x * 512 + threadIdx.x` may have 256 threads, and a
/// thread may write `v[i + n / 2]` too.
static bool writesOneItem(const Program &Code, const Term &Index,
                          int64_t Size) {
  return !findIn(Index, [&](const Term &T) {
    return T.constant() && T.Value != Size;
  }) && llvm::all_of(Code.Accesses, [&](const Access &A) {
    const auto Parts = summandsOf(A);
    // `y * width + x`
    const auto IsOfGrid = [&](const Summand &Part) {
      return Parts.size() > 1
                 ? findUnder(*Part.Value, isPolynomial,
                             [](const Term &T) {
                               return axisOfGridIndex(T).has_value();
                             }) != nullptr
                 : areAlike(*Part.Value, Index);
    };
    const auto WritesElsewhere = [&](const Access &Other) {
      return Other.By->What != Step::Read && Other.Base == A.Base &&
             !areAtOnePlace(A, Other);
    };
    return A.By->What == Step::Read || A.By->Memory != Step::Global ||
           (llvm::all_of(Parts, IsOfGrid) &&
            (Parts.size() <= 1 ||
             llvm::none_of(Code.Accesses, WritesElsewhere)) &&
            llvm::any_of(Parts, [&](const Summand &Part) {
              return axisOfGridIndex(*Part.Value) &&
                     Part.Scale == elementSizeOf(Code, A);
            }));
  });
}

/// The kernel's first test `i < n` along \p Axis, for a parameter `n` that is
/// given \p Items, unless that is null. Then `n` may be a product too.
static std::optional<ItemBound> boundOf(Unit &U, const Launch &L,
                                        const Program &Code, unsigned Axis,
                                        const Term *Items = nullptr) {
  const auto ArgumentOf = [&](const Term &Limit) {
    const auto *Own =
        dyn_cast_or_null<ParmVarDecl>(parameterPartOf(Limit).first);
    const Operand Given{Own ? L.argument(*Own) : nullptr, {}};
    return Given.E && Limit.Kind == Op::Part
               ? fieldOf(*L.In, Given, *Limit.holder())
           : Given.E && Own->getType()->isIntegerType() ? Given
                                                        : Operand();
  };
  const auto CountsOf = [&](const Term &Test) {
    return llvm::map_to_vector<1>(
        operandsOf(Op::Multiply, *Test.Operands[1]),
        [&](const Term *Factor) { return ArgumentOf(*Factor); });
  };
  const auto IsWanted = [&](const Term &T) {
    if (T.Kind != Op::Less || axisOfGridIndex(*T.Operands[0]) != Axis)
      return false;
    const SmallVector<Operand, 1> Counts = CountsOf(T);
    SmallVector<const Term *> Factors;
    for (const Operand &Count : Counts) {
      if (!Count.E)
        return false;
      llvm::append_range(Factors, operandsOf(Op::Multiply, U.get<Values>().term(
                                                               *L.In, Count)));
    }
    if (!Items)
      return Counts.size() == 1;
    const auto Wanted = operandsOf(Op::Multiply, *Items);
    HostNumbers Uses(U, *L.In, /*Count=*/0);
    return std::is_permutation(
        Factors.begin(), Factors.end(), Wanted.begin(), Wanted.end(),
        [&](const Term *A, const Term *B) { return Uses.areSame(*A, *B); });
  };
  for (const Step &S : Code.Steps)
    if (const Term *Test =
            S.What == Step::Branch ? findIn(*S.Subject, IsWanted) : nullptr)
      return ItemBound{&S, Test->Operands[0], CountsOf(*Test)};
  return std::nullopt;
}

/// The `n` of which \p Blocks is `n / Size`, or null. It may be kept from 0 by
/// `max`, and a helper may compute it.
static const Term *dividendOf(Unit &U, const Function &F, const Term &Blocks,
                              const Term &Size) {
  if (Size.constant().value_or(2) < 2)
    return nullptr;
  if (const int64_t Shift = Blocks.Kind == Op::ShiftRight
                                ? Blocks.Operands[1]->constant().value_or(0)
                                : 0;
      Blocks.Kind == Op::Divide || (Shift > 0 && Shift < 32)) {
    if (Shift > 0         ? Size.constant() != int64_t(1) << Shift
        : Size.constant() ? Blocks.Operands[1]->constant() != Size.Value
                          : &Blocks.Operands[1]->uncast() != &Size)
      return nullptr;
    // `(n + 1) / 256` and `(n + 128) / 256` add too little.
    const Term &Sum = Blocks.Operands[0]->uncast();
    const int64_t Added =
        Sum.Kind == Op::Add ? Sum.Operands[1]->constant().value_or(0) : 0;
    return Added > 0 && Added < Size.constant().value_or(0) - 1
               ? &Sum.Operands[0]->uncast()
               : &Sum;
  }
  for (const int Side : {0, 1})
    if (Blocks.Kind == Op::Maximum && Blocks.Operands[Side]->constant() == 1)
      return dividendOf(U, F, Blocks.Operands[1 - Side]->uncast(), Size);
  const Function *Helper =
      Blocks.Kind == Op::Call && Blocks.Operands[0] && Size.constant()
          ? helperOf(U, Blocks)
          : nullptr;
  // Its other statements may refuse a count that leaves a rest.
  const auto *Body =
      Helper ? dyn_cast<CompoundStmt>(Helper->decl().getBody()) : nullptr;
  if (!Body || Body->size() != 1 || !remainderTestsOf(*Helper).empty())
    return nullptr;
  for (const Term *Argument : argumentsOf(Blocks)) {
    const Term &Items = Argument->uncast();
    const auto IsQuotient = [&](int64_t Count) {
      HostNumbers Numbers(U, F, /*Count=*/0);
      Numbers.fix(Items, Count);
      return Numbers.of(Blocks) == Count / Size.Value;
    };
    if (!Items.constant() && IsQuotient(4 * Size.Value) &&
        IsQuotient(10 * Size.Value - 1))
      return &Items;
  }
  return nullptr;
}

/// Whether another kernel that is launched beside \p L divides a parameter by
/// the block's \p Size, as one for the last items does.
static bool hasKernelForRest(Unit &U, const Launch &L, const Term &Size) {
  const auto SplitsCount = [&](const Term &T) {
    return (T.Kind == Op::Divide || T.Kind == Op::Remainder) &&
           parameterPartOf(T.Operands[0]->uncast()).first &&
           (T.Operands[1]->uncast().Kind == Op::BlockSize ||
            (Size.constant() && T.Operands[1]->constant() == Size.Value));
  };
  return llvm::any_of(U.get<Launches>().all(), [&](const Launch &Other) {
    const Function *Kernel = Other.In == L.In && Other.Kernel != L.Kernel
                                 ? U.code().find(Other.Kernel)
                                 : nullptr;
    const Program *Code = Kernel ? U.get<Programs>().of(*Kernel) : nullptr;
    return Code && llvm::any_of(Code->Pool.all(), SplitsCount);
  });
}

/// Whether \p F has a product with such a quotient. `n / 256 * 256` is where
/// other code takes over.
static bool multiplies(Unit &U, const Function &F, TermTest IsQuotient) {
  return llvm::any_of(F.statementsOf<BinaryOperator>(), [&](const Stmt *S) {
    const Term &T = U.get<Values>().term(F, {cast<Expr>(S), {}}).uncast();
    return T.Kind == Op::Multiply &&
           llvm::any_of(operandsOf(Op::Multiply, T), [&](const Term *Factor) {
             return IsQuotient(*Factor);
           });
  });
}

bool leavesRestToOthers(Unit &U, const Launch &L, unsigned Axis) {
  Values &Known = U.get<Values>();
  const Term &Blocks = Known.term(*L.In, sideOf(L.Grid, Axis)).uncast();
  return multiplies(U, *L.In, [&](const Term &T) { return &T == &Blocks; }) ||
         hasKernelForRest(U, L,
                          Known.term(*L.In, sideOf(L.Block, Axis)).uncast());
}

/// The kernel's test would be pointless if the count were always a multiple.
static std::optional<ShortGrid> byQuotient(Unit &U, const Launch &L,
                                           const Program &Code, unsigned Axis) {
  Values &Known = U.get<Values>();
  const Term &Blocks = Known.term(*L.In, sideOf(L.Grid, Axis)).uncast(),
             &Size = Known.term(*L.In, sideOf(L.Block, Axis)).uncast();
  const Term *Dividend = dividendOf(U, *L.In, Blocks, Size);
  if (!Dividend)
    return std::nullopt;
  const Term &Items = *Dividend;
  const std::optional<ItemBound> Guard = boundOf(U, L, Code, Axis, &Items);
  // A GPU has whole warps.
  const auto IsOfToolkit = [&](const Term &T) {
    return T.holder() && U.toolkit().contains(T.holder()->getLocation());
  };
  if (!Guard || findIn(Items, IsOfToolkit) || leavesRestToOthers(U, L, Axis))
    return std::nullopt;
  // Each factor may be anything, and no test keeps out an odd one.
  HostNumbers Counts(U, *L.In, /*Count=*/101);
  Counts.fix(sideOf(L.Block, Axis), 128);
  const auto Count = Counts.of(Items, /*MayChoose=*/true),
             Width = Counts.of(Size);
  const Framework Asks = frameworkCalledBy(Items.Origin);
  const auto IsRestricted = [&](const Operand &Factor) {
    return mayBeRestricted(U, *L.In, Factor);
  };
  if (!Count || Width.value_or(0) < 2 || *Count % *Width == 0 ||
      Counts.chosen() == 0 || Counts.testsRemainder() ||
      (Asks != Framework::Count && Asks != Framework::Extent &&
       (llvm::any_of(Guard->Counts, IsRestricted) || mayRuleOutCounts(U, L))))
    return std::nullopt;
  return ShortGrid{Guard->Test,
                   "the grid is rounded down, so the last items get no thread"};
}

/// The blocks along \p Axis if \p Larger is \p Count. With \p MayChoose, other
/// counts are small.
static std::optional<int64_t> blocksWith(Unit &U, const Launch &L,
                                         unsigned Axis, const Operand &Larger,
                                         int64_t Count, bool MayChoose = true) {
  HostNumbers Counts(U, *L.In, Witness::WholeCount);
  return Counts.fix(Larger, Count) ? Counts.of(sideOf(L.Grid, Axis), MayChoose)
                                   : std::nullopt;
}

/// Each thread takes several items and tests each, as in `4 * i + k < n`, but
/// the grid is for `n / 4` threads.
static std::optional<ShortGrid> byVectors(Unit &U, const Launch &L,
                                          const Program &Code, unsigned Axis) {
  const auto Size = U.get<Values>().integer(*L.In, sideOf(L.Block, Axis));
  for (const Step &S : Code.Steps) {
    if (!Size || S.What != Step::Branch || S.test().Kind != Op::Less)
      continue;
    const auto Parts = operandsOf(Op::Add, *S.test().Operands[0]);
    const auto *Own =
        dyn_cast_or_null<ParmVarDecl>(S.test().Operands[1]->uncast().Variable);
    if (!Own || Parts.size() != 2 || Parts[0]->Kind != Op::Multiply ||
        Parts[1]->Kind != Op::Phi || Parts[1]->Operands[0]->constant() != 0)
      continue;
    const Term *Index = Parts[0]->Operands[0], *Each = Parts[0]->Operands[1];
    if (Index->constant())
      std::swap(Index, Each);
    const Operand Items{L.argument(*Own), {}};
    const int64_t Width = Each->uncast().constant().value_or(0),
                  Whole = 4 * *Size * Width;
    // Another thread may do the rest.
    const auto TakesRest = [&](const Term &T) {
      return llvm::is_contained(
                 {Op::Divide, Op::Remainder, Op::And, Op::ShiftRight},
                 T.Kind) &&
             T.Operands[0]->uncast().Variable == Own;
    };
    if (Width < 2 || axisOfGridIndex(*Index) != Axis || !Items.E ||
        blocksWith(U, L, Axis, Items, Whole + 1) != 4 ||
        blocksWith(U, L, Axis, Items, 2 * Whole) != 8 ||
        llvm::any_of(Code.Pool.all(), TakesRest) || mayRuleOutCounts(U, L) ||
        mayBeRestricted(U, *L.In, Items) || !remainderTestsOf(*L.In).empty() ||
        multiplies(
            U, *L.In, [](const Term &T) { return T.Kind == Op::Divide; }))
      continue;
    // A size that a loop doubles, or that was padded, cannot be chosen.
    HostNumbers Counts(U, *L.In, /*Count=*/101);
    if (!Counts.of(Items, /*MayChoose=*/true) || Counts.chosen() == 0 ||
        Counts.testsRemainder())
      continue;
    return ShortGrid{
        &S, "the grid is rounded down, so the last items get no thread"};
  }
  return std::nullopt;
}

/// The grid stops growing with the count, as `min(blocks, 4096)` does, or its
/// `x` and `y` grow with each other's.
static std::optional<ShortGrid> byGrowth(Unit &U, const Launch &L,
                                         const Program &Code, unsigned Axis) {
  constexpr int64_t Few = Witness::WholeCount, More = 4 * Few, Many = 1 << 28;
  const std::optional<ItemBound> Guard = boundOf(U, L, Code, Axis);
  const auto Size = U.get<Values>().integer(*L.In, sideOf(L.Block, Axis));
  if (!Guard || !Size || mayRuleOutCounts(U, L) ||
      mayBeRestricted(U, *L.In, Guard->items()))
    return std::nullopt;
  const auto Grows = [&](unsigned Side, const ItemBound &With) {
    return blocksWith(U, L, Side, With.items(), More) >
           blocksWith(U, L, Side, With.items(), Few).value_or(INT64_MAX);
  };
  if (Grows(Axis, *Guard)) {
    // A cap that is not a constant may be the GPU's own limit.
    const auto Most =
        blocksWith(U, L, Axis, Guard->items(), Many, /*MayChoose=*/false);
    if (!Most || Most != blocksWith(U, L, Axis, Guard->items(), 2 * Many) ||
        *Most * *Size >= Many || !writesOneItem(Code, *Guard->Index, *Size))
      return std::nullopt;
    return ShortGrid{Guard->Test, ("the grid is capped, so the items past " +
                                   Twine(*Most * *Size) + " get no thread")
                                      .str()};
  }
  const std::optional<ItemBound> Other =
      Axis == 0 ? boundOf(U, L, Code, 1) : std::nullopt;
  if (!Other || !Grows(0, *Other) || !Grows(1, *Guard) || Grows(1, *Other))
    return std::nullopt;
  return ShortGrid{
      Guard->Test,
      "the grid's x and y are sized by each other's count, so items "
      "get no thread unless those are equal"};
}

/// A kernel whose one guard is `i < n`, in a grid of fewer threads.
static std::optional<ShortGrid> byWitness(const Program &Code, const Witness &W,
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
    return std::nullopt;
  const Term &Index = *Test->Operands[0], &Limit = Test->Operands[1]->uncast();
  const int64_t Items = W.Shape.numberOf(Limit).value_or(0);
  const int64_t Threads = int64_t(W.Shape.Grid[Axis]) * W.Shape.Size[Axis];
  // One block for many items is a test's, or a warm-up.
  if (W.Shape.Grid[Axis] < 2 || Items <= Threads ||
      (W.Count != 0 && Limit.constant()) ||
      !writesOneItem(Code, Index, W.Shape.Size[Axis]))
    return std::nullopt;
  return ShortGrid{&*Tests.begin(),
                   ("the grid is too small, so " + Twine(Items - Threads) +
                    " of " + Twine(Items) + " items get no thread")
                       .str(),
                   W.Count != 0 ? W.assumption() : ""};
}

SmallVector<ShortGrid, 1> shortGridsOf(Unit &U, const Launch &L,
                                       const Program &Code, unsigned Axis) {
  for (const auto Find : {byQuotient, byVectors, byGrowth})
    if (const std::optional<ShortGrid> Short = Find(U, L, Code, Axis))
      return {*Short};
  SmallVector<ShortGrid, 1> Found;
  for (const Witness &W : U.get<Witnesses>().of(Code.root()))
    if (W.From == &L && !W.IsOptional && !W.IsBlockChosen)
      if (const std::optional<ShortGrid> Short = byWitness(Code, W, Axis))
        Found.push_back(*Short);
  return Found;
}

} // namespace cuda_tidy
