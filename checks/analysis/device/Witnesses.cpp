#include "analysis/device/Witnesses.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Gaps.h"
#include "analysis/code/Reads.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/LaunchConditions.h"
#include "analysis/device/Padding.h"
#include "analysis/tensors/Shapes.h"
#include "analysis/value/Facts.h"
#include "analysis/value/LaunchFacts.h"
#include "arch/Gpus.h"
#include "llvm/Support/CheckedArithmetic.h"
#include <cmath>

using namespace clang;

namespace cuda_tidy {

/// The odd one fills no whole blocks, but still suits code that takes 2, 4 or 8
/// elements at a time.
constexpr int64_t EvenCount = Witness::WholeCount, OddCount = 1000;
constexpr int64_t UsualWidth = 128;
constexpr StringRef Axes[] = {"x", "y", "z"};

using Sides = std::array<unsigned, 3>;

/// None unless each is known, and from 1 to that of \p Most.
static std::optional<Sides> sidesOf(HostNumbers &Numbers, const Operand &Size,
                                    const Extent &Most, bool MayChoose) {
  Sides All{};
  for (const auto [Side, Axis, Limit] : llvm::zip(All, Axes, Most)) {
    const int64_t Value = Numbers.of(Size.field(Axis), MayChoose).value_or(0);
    if (Value < 1 || Value > int64_t(Limit))
      return std::nullopt;
    Side = Value;
  }
  return All;
}

/// The size of the tensor whose data \p Pointer asks for, if it does.
static std::optional<int64_t> tensorBytes(Unit &U, HostNumbers &Numbers,
                                          const Use &Pointer) {
  const std::optional<DataUse> Taken = U.get<Tensors>().dataBehind(Pointer);
  const CallExpr *Data = Taken ? Taken->Call : nullptr;
  if (!Data || Data->getType()->isVoidPointerType())
    return std::nullopt;
  const auto Extents = extentsOf(U, Taken->tensor());
  std::optional<int64_t> Bytes =
      Extents.empty() ? std::nullopt
                      : sizeOf(Data->getType()->getPointeeType(), U.context());
  for (const Expr *Extent : Extents) {
    const std::optional<int64_t> Count = Numbers.of({Extent, {}});
    Bytes = Bytes && Count ? llvm::checkedMul(*Bytes, *Count) : std::nullopt;
  }
  return Bytes;
}

/// The variable whose elements \p Block is, if it is a local vector that is
/// made with a size and keeps it.
static const VarDecl *fixedVectorOf(const Function &F, const Region &Block) {
  const VarDecl *Vector = Block.deviceVector();
  const auto *Made =
      Vector && Vector->hasLocalStorage() && Vector->getInit()
          ? dyn_cast<CXXConstructExpr>(Vector->getInit()->IgnoreImplicit())
          : nullptr;
  const auto MayResize = [&](const Stmt *Name) {
    if (cast<DeclRefExpr>(Name)->getDecl() != Vector)
      return false;
    // `data()`, `begin()` and `size()` take nothing, and return something.
    const CXXMemberCallExpr *Call = methodCallOn(F, *Name);
    return !isOnlyRead(F, *cast<Expr>(Name)) &&
           (!Call || Call->getNumArgs() > 0 || Call->getType()->isVoidType());
  };
  // `assert(v.size() % 256 == 0)` allows only some counts.
  return Made && Made->getNumArgs() > 0 && remainderTestsOf(F).empty() &&
                 Made->getArg(0)->getType()->isIntegerType() &&
                 Vector->getParentFunctionOrMethod() == &F.decl() &&
                 llvm::none_of(F.statementsOf<DeclRefExpr>(), MayResize)
             ? Vector
             : nullptr;
}

static std::optional<int64_t> vectorBytes(Unit &U, HostNumbers &Numbers,
                                          const VarDecl &Vector) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Vector.getType()->getAsRecordDecl());
  if (!Class || Class->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return std::nullopt;
  const auto &Made =
      *cast<CXXConstructExpr>(Vector.getInit()->IgnoreImplicit());
  const std::optional<int64_t> Count = Numbers.of({Made.getArg(0), {}}),
                               Bytes = sizeOf(
                                   Class->getTemplateArgs()[0].getAsType(),
                                   U.context());
  return Count && Bytes ? llvm::checkedMul(*Count, *Bytes) : std::nullopt;
}

static void addBuffers(Unit &U, HostNumbers &Numbers, Witness &W) {
  const Launch &L = *W.From;
  const EventGraph *Own = U.get<EventGraphs>().of(*L.In);
  const Event *Start = Own ? Own->endOf(*L.Call) : nullptr;
  if (!Start || Start->At != L.Call)
    return;
  for (const MemoryUse &Use : Start->Uses) {
    if (!Use.Where.isExact() || Use.Parameter >= L.Kernel->getNumParams())
      continue;
    const VarDecl *Parameter =
        U.code().find(L.Kernel)->decl().getParamDecl(Use.Parameter);
    const Region &Block = *Use.Where.Base;
    const bool IsPointer = Use.Written->getType()->isPointerType();
    if (const std::optional<int64_t> Bytes =
            W.Count != 0 && IsPointer
                ? tensorBytes(U, Numbers, {L.In, Use.Written})
                : std::nullopt;
        Bytes > 0 && Bytes <= INT32_MAX)
      W.Buffers[{Parameter, Use.Offset}] = {
          *Bytes, 0, Block.Site ? Block.Site : Use.Written};
    else if (IsPointer &&
             llvm::is_contained({Region::Tensor, Region::Given, Region::Opaque},
                                Block.What) &&
             !mayBePaddedElsewhere(U, L, Use))
      W.Foreign.push_back(Parameter);
    if (const VarDecl *Vector =
            W.Count != 0 ? fixedVectorOf(*L.In, Block) : nullptr)
      if (const std::optional<int64_t> Bytes = vectorBytes(U, Numbers, *Vector);
          Bytes > 0 && Bytes <= INT32_MAX)
        W.Buffers[{Parameter, Use.Offset}] = {
            *Bytes - Use.Where.Offset, Use.Where.Offset, Vector->getInit()};
    if (Block.What != Region::Allocation || (Block.Bytes && W.Count != 0))
      continue;
    std::optional<int64_t> Bytes = Block.Bytes;
    if (const Event *Made = Own->endOf(*Block.Site);
        !Bytes && !Block.Original && Made && Made->does(Action::Allocates))
      Bytes = Numbers.of({Made->argument(Role::Bytes), {}});
    if (Bytes > 0 && Bytes <= INT32_MAX)
      W.Buffers[{Parameter, Use.Offset}] = {*Bytes - Use.Where.Offset,
                                            Use.Where.Offset, Block.Site};
  }
}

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

static BlockShape shapeOf(const Launch &L, const Function &Kernel, Sides Block,
                          std::optional<Sides> Grid, HostNumbers &Numbers) {
  BlockShape Shape{Block, /*IsKnown=*/true};
  Shape.Grid = Grid.value_or(Sides{});
  for (const auto [Own, Declared] :
       llvm::zip(Kernel.decl().parameters(), L.Kernel->parameters())) {
    const Operand Argument{L.argument(*Declared), {}};
    if (Own->getType()->isIntegralOrEnumerationType())
      if (const auto Value = Numbers.of(Argument))
        Shape.Given[Own] = Value;
    const RecordDecl *Record = Own->getType()->getAsRecordDecl();
    if (!Record || !Record->isStruct() || !Record->isCompleteDefinition() ||
        Record->isInvalidDecl())
      continue;
    const ASTContext &Context = Record->getASTContext();
    for (const FieldDecl *Field : Record->fields())
      if (Field->getType()->isIntegerType() && !Field->isBitField() &&
          Field->getIdentifier())
        if (const auto Value = Numbers.of(fieldOf(*L.In, Argument, *Field)))
          Shape.Fields[{Own, Context.getFieldOffset(Field) /
                                 Context.getCharWidth()}] = *Value;
  }
  return Shape;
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
  return "assuming that " +
         (IsBlockChosen ? "the block has " + std::to_string(Shape.threads()) +
                              " threads, and that "
                        : "") +
         "each count behind the grid is " + std::to_string(Count);
}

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

static void addRoundedUp(Unit &U, const Launch &L, const Function &Kernel,
                         std::vector<Witness> &All) {
  const EventGraph *Own = U.get<EventGraphs>().of(*L.In);
  const Event *Start = Own ? Own->endOf(*L.Call) : nullptr;
  if (!Start || Start->At != L.Call)
    return;
  // A thousand, or a product of three, may be a whole number of blocks.
  std::array<bool, 3> IsCovered{};
  for (const int64_t Count : {OddCount, int64_t(100), int64_t(10)}) {
    HostNumbers Numbers(U, *L.In, Count), Next(U, *L.In, Count + 1);
    Witness W{{}, &L};
    W.Count = Count;
    for (HostNumbers *Each : {&Numbers, &Next}) {
      Each->TrustsCallers = !U.get<EventGraphs>().isOptional(*L.In, *L.Call);
      W.IsBlockChosen = !Each->of(L.Block.field("x")) &&
                        Each->fix(L.Block.field("x"), UsualWidth);
    }
    // The block may rest on the grid's counts, as `min(n, 256)` does.
    const auto Grid = sidesOf(Numbers, L.Grid, commonLimits().Grid, true),
               Block = sidesOf(Numbers, L.Block, commonLimits().Block, false);
    if (!Block || !Grid || Numbers.chosen() == 0 || Numbers.testsRemainder())
      continue;
    W.IsOptional = mayRuleOutCounts(U, L, &Numbers);
    W.Shape = shapeOf(L, Kernel, *Block, Grid, Numbers);
    for (const auto [Items, Axis, Size] : llvm::zip(W.Items, Axes, *Block)) {
      const Term &Blocks = U.get<Values>().term(*L.In, L.Grid.field(Axis));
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
      if (frameworkOf(Parameter->getType()) == Framework::AccessorClass ||
          (L.argument(*Parameter) &&
           !mayBePrepared(U, *L.In, *L.argument(*Parameter))))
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
