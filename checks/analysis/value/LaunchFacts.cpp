#include "analysis/value/LaunchFacts.h"
#include "analysis/code/Callers.h"
#include "analysis/link/Link.h"
#include "analysis/value/Facts.h"
#include "analysis/value/HostNumbers.h"
#include <numeric>

using namespace clang;

namespace cuda_tidy {

std::optional<Fact> factIn(const LaunchFacts &L, const Term &T) {
  if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(T.Variable);
      Parameter && T.Kind == Op::Uniform &&
      Parameter->getFunctionScopeIndex() < L.Arguments.size())
    return L.Arguments[Parameter->getFunctionScopeIndex()];
  if (T.Kind < Op::ThreadIndex || T.Kind > Op::GridSize)
    return std::nullopt;
  const bool IsOfBlock = T.Kind == Op::ThreadIndex || T.Kind == Op::BlockSize;
  const Fact &Size = (IsOfBlock ? L.Block : L.Grid)[T.Value];
  Fact Value = T;
  Value.Range.Highest =
      std::clamp(Size.Range.Highest - (T.Kind <= Op::BlockIndex),
                 T.Range.Lowest, T.Range.Highest);
  Value.inherit(Size);
  return Value;
}

static bool isSizedElsewhere(Unit &U, const Launch &L) {
  return llvm::any_of(
      ArrayRef{L.Grid, L.Grid.field("x")}, [&](const Operand &Size) {
        const auto *Call =
            dyn_cast_or_null<CallExpr>(U.get<Values>().source(*L.In, Size));
        const FunctionDecl *Helper = Call ? Call->getDirectCallee() : nullptr;
        return Helper && !Helper->isDefined() && !Helper->getBuiltinID() &&
               U.toolkit().isUserCode(Helper->getLocation());
      });
}

static bool mayBeCapped(Unit &U, const Term &Blocks) {
  if (Blocks.Kind == Op::Minimum)
    return !Blocks.Operands[0]->constant() && !Blocks.Operands[1]->constant();
  auto Factors = operandsOf(Op::Multiply, Blocks);
  llvm::erase_if(Factors, [](const Term *T) { return T->constant(); });
  return Factors.size() == 1 && isFieldOrGlobal(U, *Factors.front());
}

static Fact gridAlong(Unit &U, const Launch &L, StringRef Axis, Fact Side) {
  Values &Known = U.get<Values>();
  Facts Question(U, Facts::AsSize);
  // `(n + side - 1) / side` blocks have most threads where the side is longest.
  if (!Side.exact()) {
    Side = Fact::of(
        std::min<int64_t>(Side.Range.Highest, commonLimits().ThreadsPerBlock));
    Side.RestsOn = Assumption::LargestBlock;
    Question.bind(Known.term(*L.In, L.Block.field(Axis)), Side);
  }
  Fact Blocks = Question.of(*L.In, L.Grid.field(Axis));
  // A square grid is held to the limit of its rows.
  if (&Known.term(*L.In, L.Grid.field(Axis)) ==
      &Known.term(*L.In, L.Grid.field("y")))
    Blocks.Range.Highest =
        std::min<int64_t>(Blocks.Range.Highest, commonLimits().Grid[1]);
  return Blocks;
}

/// Whether a block's \p Width is \p Count, unless that is capped.
static bool mayBeWidth(HostNumbers &Counts, const Term &Count,
                       const Term &Width) {
  const ArrayRef Choices =
      ArrayRef(Width.Operands).drop_front(Width.Kind == Op::Select);
  return Counts.areSame(Count, Width) ||
         ((Width.Kind == Op::Select || Width.Kind == Op::Minimum) &&
          llvm::any_of(Choices, [&](const Term *Each) {
            return Each && !Each->constant() &&
                   Counts.areSame(Count, Each->uncast());
          }));
}

LaunchFacts factsOf(Unit &U, const Launch &L) {
  Values &Known = U.get<Values>();
  const auto SizeOf = [&](const Operand &Value) {
    return Facts(U, Facts::AsSize).of(*L.In, Value);
  };
  HostNumbers Counts(U, *L.In, /*Count=*/0);
  LaunchFacts Found;
  for (const StringRef Axis : {"x", "y", "z"}) {
    Found.Block.push_back(SizeOf(L.Block.field(Axis)));
    Found.Grid.push_back(gridAlong(U, L, Axis, Found.Block.back()));
  }
  const Term &Width = Known.term(*L.In, L.Block.field("x")).uncast();
  for (const auto [Index, Parameter] :
       llvm::enumerate(L.Kernel->parameters())) {
    const Operand Given{Parameter->getType()->isIntegralOrEnumerationType()
                            ? L.argument(*Parameter)
                            : nullptr,
                        {}};
    Found.Arguments.push_back(SizeOf(Given));
    if (!Width.constant() && &Known.term(*L.In, Given).uncast() == &Width)
      Found.BlockWidths.push_back(Index);
    const Term *Value = &Known.term(*L.In, Given).uncast();
    // A grid of `n / 256` blocks of 256 has threads for whole blocks only.
    if (const Term &Blocks = Known.term(*L.In, L.Grid.field("x")).uncast();
        Blocks.Kind == Op::Divide && &Blocks.Operands[0]->uncast() == Value &&
        !Value->constant() && Width.constant() > 1 &&
        Blocks.Operands[1]->constant() == Width.Value)
      Found.Arguments.back().Stride =
          std::lcm(Found.Arguments.back().Stride, Width.Value);
    // `rows * width` fills whole blocks of `width`. Each guess at the block
    // divides the largest.
    if (!Width.constant() && Value->Kind == Op::Multiply &&
        llvm::any_of(operandsOf(Op::Multiply, *Value), [&](const Term *Factor) {
          return mayBeWidth(Counts, *Factor, Width);
        }))
      Found.Arguments.back().Stride =
          std::lcm(Found.Arguments.back().Stride,
                   int64_t(commonLimits().ThreadsPerBlock));
    if (!Value->constant() &&
        llvm::any_of(std::array{"x", "y", "z"}, [&](StringRef Axis) {
          return findIn(
              Known.term(*L.In, L.Block.field(Axis)),
              [&](const Term &T) { return Counts.areSame(T, *Value); });
        }))
      Found.BlockParts.push_back(Index);
  }
  // More than any grid that is capped, or sized by what the GPU holds at once.
  constexpr int64_t ManyBlocks = 1 << 17;
  Found.GridFollowsData =
      isa_and_nonnull<BinaryOperator, ConditionalOperator, CallExpr>(
          Known.source(*L.In, L.Grid.field("x"))) &&
      Found.Grid[0].Range.Highest > ManyBlocks;
  const Term &Blocks = Known.term(*L.In, L.Grid.field("x")).uncast();
  Found.MayChooseOneBlock = Blocks.Kind == Op::Select &&
                            (Blocks.Operands[1]->uncast().constant() == 1 ||
                             Blocks.Operands[2]->uncast().constant() == 1);
  Found.MayBeCapped = mayBeCapped(U, Blocks);
  Found.IsSizedElsewhere = isSizedElsewhere(U, L);
  return Found;
}

bool isLaunchedOnlyInDeadCode(Unit &U, const Function &Kernel) {
  return Kernel.decl().getTemplateSpecializationKind() ==
             TSK_ImplicitInstantiation &&
         !Kernel.uses().empty() &&
         llvm::all_of(Kernel.uses(), [&](const Use &Place) {
           return U.get<Values>().isDead(*Place.In, *Place.At);
         });
}

KernelLaunches::KernelLaunches(Unit &U) : U(U) {
  for (const Launch &L : U.get<Launches>().all())
    Written[U.code().find(L.Kernel)].push_back(&L);
}

ArrayRef<LaunchFacts> KernelLaunches::of(const Function &Kernel) {
  const auto [Entry, IsNew] = Known.try_emplace(&Kernel);
  if (!IsNew)
    return Entry->second;
  for (const Launch *L : Written.lookup(&Kernel))
    Entry->second.push_back(factsOf(U, *L));
  Link &Others = U.get<Link>();
  if (isCalledByDeclaration(Kernel))
    Others.Wanted.insert(&Kernel.decl());
  for (const ForeignLaunch &L : Others.Given.Launches)
    // Two C functions of one name may differ in their parameters.
    if (L.Kernel == Others.symbolOf(Kernel.decl()) &&
        L.Known.Arguments.size() == Kernel.decl().getNumParams())
      Entry->second.push_back(L.Known);
  return Entry->second;
}

} // namespace cuda_tidy
