// cuda-grid-rounding: a grid is rounded down, so the last items get no thread.
//
//   mark<<<ceil(n / 256), 256>>>(v, n);

#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/LaunchConditions.h"
#include "analysis/device/Witnesses.h"
#include "analysis/value/Facts.h"
#include "analysis/value/HostNumbers.h"
#include "threads/SkippedItems.h"
#include "threads/ThreadCheck.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <set>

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

class GridRoundingCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

private:
  void checkThreads(Unit &U, const Pass &P) override;
  bool checkCeiling(Unit &U, const Launch &L, unsigned Axis);
  void checkPrecedence(Unit &U, const Launch &L, unsigned Axis);
  bool checkQuotient(Unit &U, const Launch &L, const Program &Code,
                     unsigned Axis);
  bool checkVectors(Unit &U, const Launch &L, const Program &Code,
                    unsigned Axis);
  bool checkGrowth(Unit &U, const Launch &L, const Program &Code,
                   unsigned Axis);
  void reportLaunch(const Launch &L, const ItemBound &Guard,
                    const Twine &Message);
  void checkCover(const Program &Code, const Witness &W, unsigned Axis);
  void checkIndex(Unit &U, const Pass &P, const Program &Code);
};

} // namespace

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

/// Whether a thread may go on to other items along \p Axis.
static bool coversMore(const Program &Code, unsigned Axis) {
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
    if (!leadsTo(U.sources(), *Owner, *Set, Name->getLocation()) ||
        Known.isDead(*Owner, *Set))
      break;
    if (const auto *Field = dyn_cast<MemberExpr>(Set->getLHS());
        Field && nameOf(Field->getMemberDecl()) != Side.Path.back())
      continue;
    if (Set->getOpcode() != BO_Assign)
      break;
    return {Owner, Known.source(*Owner, {Set->getRHS(), {}})};
  }
  return {L.In, Source};
}

bool GridRoundingCheck::checkCeiling(Unit &U, const Launch &L, unsigned Axis) {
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
    return false;
  report(Ceiling->getBeginLoc(),
         "the division is done in integers, so there is nothing left "
         "to round up and the last items get no thread");
  return true;
}

/// `n + size - 1 / size` lacks its parentheses.
void GridRoundingCheck::checkPrecedence(Unit &U, const Launch &L,
                                        unsigned Axis) {
  Values &Known = U.get<Values>();
  const auto AsOperator = [](const Expr *E, BinaryOperatorKind Kind) {
    const auto *Is =
        dyn_cast_or_null<BinaryOperator>(E ? E->IgnoreImpCasts() : E);
    return Is && Is->getOpcode() == Kind ? Is : nullptr;
  };
  const auto *Whole =
      AsOperator(Known.source(*L.In, sideOf(L.Grid, Axis)), BO_Sub);
  const auto *Sum = Whole ? AsOperator(Whole->getLHS(), BO_Add) : nullptr;
  const auto *Quotient = Sum ? AsOperator(Whole->getRHS(), BO_Div) : nullptr;
  const auto TextOf = [&](const Expr *E) {
    return U.edits().text(E->getSourceRange());
  };
  if (Quotient && TextOf(Quotient->getLHS()) == "1" &&
      TextOf(Quotient->getRHS()) == TextOf(Sum->getRHS()))
    report(Whole->getBeginLoc(),
           "only the 1 is divided, so the grid has a block for each item; the "
           "sum needs parentheses");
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

void GridRoundingCheck::reportLaunch(const Launch &L, const ItemBound &Guard,
                                     const Twine &Message) {
  report(L.Call->getBeginLoc(), Message);
  note(Guard.Test->At->getBeginLoc(), "the kernel expects a thread for each");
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

/// The kernel's test would be pointless if the count were always a multiple.
bool GridRoundingCheck::checkQuotient(Unit &U, const Launch &L,
                                      const Program &Code, unsigned Axis) {
  Values &Known = U.get<Values>();
  const Term &Blocks = Known.term(*L.In, sideOf(L.Grid, Axis)).uncast(),
             &Size = Known.term(*L.In, sideOf(L.Block, Axis)).uncast();
  const Term *Dividend = dividendOf(U, *L.In, Blocks, Size);
  if (!Dividend)
    return false;
  const Term &Items = *Dividend;
  const std::optional<ItemBound> Guard = boundOf(U, L, Code, Axis, &Items);
  // A GPU has whole warps.
  const auto IsOfToolkit = [&](const Term &T) {
    return T.holder() && U.toolkit().contains(T.holder()->getLocation());
  };
  if (!Guard || findIn(Items, IsOfToolkit) ||
      multiplies(U, *L.In, [&](const Term &T) { return &T == &Blocks; }) ||
      hasKernelForRest(U, L, Size))
    return false;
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
    return false;
  reportLaunch(L, *Guard,
               "the grid is rounded down, so the last items get no thread");
  return true;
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
bool GridRoundingCheck::checkVectors(Unit &U, const Launch &L,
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
    reportLaunch(L, {&S, Index, {Items}},
                 "the grid is rounded down, so the last items get no thread");
    return true;
  }
  return false;
}

/// The grid stops growing with the count, as `min(blocks, 4096)` does, or its
/// `x` and `y` grow with each other's.
bool GridRoundingCheck::checkGrowth(Unit &U, const Launch &L,
                                    const Program &Code, unsigned Axis) {
  constexpr int64_t Few = Witness::WholeCount, More = 4 * Few, Many = 1 << 28;
  const std::optional<ItemBound> Guard = boundOf(U, L, Code, Axis);
  const auto Size = U.get<Values>().integer(*L.In, sideOf(L.Block, Axis));
  if (!Guard || !Size || mayRuleOutCounts(U, L) ||
      mayBeRestricted(U, *L.In, Guard->items()))
    return false;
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
      return false;
    reportLaunch(L, *Guard,
                 "the grid is capped, so the items past " +
                     Twine(*Most * *Size) + " get no thread");
    return true;
  }
  const std::optional<ItemBound> Other =
      Axis == 0 ? boundOf(U, L, Code, 1) : std::nullopt;
  if (!Other || !Grows(0, *Other) || !Grows(1, *Guard) || Grows(1, *Other))
    return false;
  reportLaunch(L, *Guard,
               "the grid's x and y are sized by each other's count, so items "
               "get no thread unless those are equal");
  return true;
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
  const Term &Index = *Test->Operands[0], &Limit = Test->Operands[1]->uncast();
  const int64_t Items = W.Shape.numberOf(Limit).value_or(0);
  const int64_t Threads = int64_t(W.Shape.Grid[Axis]) * W.Shape.Size[Axis];
  // One block for many items is a test's, or a warm-up.
  if (W.Shape.Grid[Axis] < 2 || Items <= Threads ||
      (W.Count != 0 && Limit.constant()) ||
      !writesOneItem(Code, Index, W.Shape.Size[Axis]))
    return;
  report(W.From->Call->getBeginLoc(),
         "the grid is too small, so " + Twine(Items - Threads) + " of " +
             Twine(Items) + " items get no thread");
  note(Tests.begin()->At->getBeginLoc(),
       "the kernel expects a thread for each");
  if (W.Count != 0)
    note(W.From->Call->getBeginLoc(), W.assumption());
}

void GridRoundingCheck::checkIndex(Unit &U, const Pass &P,
                                   const Program &Code) {
  for (const Witness &W : U.get<Witnesses>().of(Code.root())) {
    const auto Skipped =
        W.From && !W.IsOptional ? skippedItemOf(Code, W) : std::nullopt;
    if (!Skipped || !Skipped->Test->Condition ||
        targetsOf(P, Code, *Skipped->Test).empty())
      continue;
    report(Skipped->Test->Condition->getBeginLoc(),
           "this index is not 'blockIdx * blockDim + threadIdx', so some items "
           "get no thread");
    noteCalls(*Skipped->Test->In);
    note(W.From->Call->getBeginLoc(),
         "no thread of this launch has the index " + Twine(Skipped->Item));
    if (W.Count != 0)
      note(W.From->Call->getBeginLoc(), W.assumption());
    return;
  }
}

void GridRoundingCheck::checkThreads(Unit &U, const Pass &P) {
  for (const Program *Code : U.get<Programs>().ofKernels())
    checkIndex(U, P, *Code);
  // A warm-up is the same launch again.
  std::map<std::pair<const Function *, const FunctionDecl *>,
           std::set<llvm::FoldingSetNodeID>>
      Forms;
  for (const Launch &L : U.get<Launches>().all()) {
    llvm::FoldingSetNodeID Form;
    L.Call->Profile(Form, U.context(), /*Canonical=*/true);
    Forms[{L.In, L.Kernel}].insert(Form);
  }
  llvm::DenseMap<std::pair<const Program *, unsigned>, bool> Loops;
  for (const Launch &L : U.get<Launches>().all()) {
    const Function *Kernel = U.code().find(L.Kernel);
    const Program *Code = Kernel ? U.get<Programs>().of(*Kernel) : nullptr;
    for (unsigned Axis = 0; Code && Axis < 3; ++Axis) {
      checkPrecedence(U, L, Axis);
      const auto [Known, IsNew] = Loops.try_emplace({Code, Axis});
      if (IsNew)
        Known->second = coversMore(*Code, Axis);
      // A second launch may cover the rest.
      if (Known->second || checkCeiling(U, L, Axis) ||
          Forms[{L.In, L.Kernel}].size() > 1 ||
          checkQuotient(U, L, *Code, Axis) || checkVectors(U, L, *Code, Axis) ||
          checkGrowth(U, L, *Code, Axis))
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
