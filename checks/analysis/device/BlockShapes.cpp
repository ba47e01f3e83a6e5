#include "analysis/device/BlockShapes.h"
#include "analysis/code/Budgets.h"
#include "analysis/device/BlockEvidence.h"
#include "analysis/value/LaunchFacts.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {

/// Zero where a size is not known.
using BlockSize = std::array<unsigned, 3>;

static unsigned mostThreads() { return commonLimits().ThreadsPerBlock; }

/// What all of \p All agree on, but for the block.
static BlockShape commonTo(ArrayRef<LaunchFacts> All, const Function &Kernel) {
  BlockShape Shape;
  if (All.empty())
    return Shape;
  Shape.GridFollowsData =
      llvm::all_of(All, [](const LaunchFacts &L) { return L.GridFollowsData; });
  for (const ParmVarDecl *Parameter : Kernel.decl().parameters()) {
    const unsigned Index = Parameter->getFunctionScopeIndex();
    if (!Parameter->getType()->isIntegralOrEnumerationType())
      continue;
    Fact Value = All.front().Arguments[Index];
    for (const LaunchFacts &L : All)
      Value = joinFacts(Value, L.Arguments[Index]);
    Shape.Known[Parameter] = Value;
    if (llvm::any_of(All, [&](const LaunchFacts &L) {
          return llvm::is_contained(L.BlockParts, Index);
        }))
      Shape.Tied.push_back(Parameter);
    if (llvm::all_of(All, [&](const LaunchFacts &L) {
          return llvm::is_contained(L.BlockWidths, Index);
        }))
      Shape.Given[Parameter] = std::nullopt;
    // A loop up to a larger one would not be run to its end anyway.
    else if (Value.exact() &&
             (Parameter->getType()->isBooleanType() ||
              (Value.exact() > 0 && Value.exact() <= mostThreads())))
      Shape.Given[Parameter] = Value.exact();
  }
  return Shape;
}

static BlockSize blockOf(const LaunchFacts &L) {
  BlockSize Size{};
  for (const auto [Side, Given] : llvm::zip(Size, L.Block))
    if (Given.exact() > 0 && Given.exact() <= mostThreads())
      Side = *Given.exact();
  return Size;
}

/// \p Partial has the sides that a launch gives.
static SmallVector<BlockSize> guessBlocks(const Program &Code,
                                          BlockSize Partial, bool IsToldWidth) {
  std::array<bool, 3> Reads{};
  bool KnowsOfWarps = IsToldWidth;
  for (const Term &T : Code.Pool.all()) {
    if (T.Kind == Op::ThreadIndex && T.Origin)
      Reads[T.Value] = true;
    KnowsOfWarps |= (T.Kind == Op::BlockSize && T.Origin) ||
                    (T.UniformIn == Uniformity::Warp && T.Kind > Op::Select) ||
                    (T.Kind == Op::Divide && T.UniformIn == Uniformity::Thread);
  }
  static constexpr BlockSize Usual[] = {
      {32, 1, 1},   {64, 1, 1}, {128, 1, 1}, {256, 1, 1}, {512, 1, 1},
      {1024, 1, 1}, {32, 2, 1}, {8, 8, 1},   {32, 4, 1},  {16, 8, 1},
      {16, 16, 1},  {32, 8, 1}, {32, 16, 1}, {32, 32, 1}, {32, 2, 2},
      {4, 4, 4},    {8, 8, 8}};
  const BlockEvidence Evidence(Code);
  SmallVector<BlockSize> Guesses;
  for (BlockSize Guess : Usual) {
    if ((Guess[2] > 1) != Reads[2] || (Guess[1] > 1) != (Reads[1] || Reads[2]))
      continue;
    for (const unsigned Axis : {0, 1, 2})
      if (const unsigned Side =
              Partial[Axis] ? Partial[Axis] : Evidence.Stride[Axis])
        Guess[Axis] = Side;
    if (Evidence.allows(Guess) && !llvm::is_contained(Guesses, Guess))
      Guesses.push_back(Guess);
  }
  // `__launch_bounds__(16)` allows none of them.
  if (Guesses.empty())
    Guesses.push_back({Evidence.Longest[0], 1, 1});
  // One warp would hide what goes on between warps.
  if (KnowsOfWarps && Guesses.size() > 1 &&
      Guesses.front() == BlockSize{WarpSize, 1, 1})
    Guesses.erase(Guesses.begin());
  return Guesses;
}

SmallVector<BlockShape, 1> blockShapesOf(Unit &U, const Program &Code) {
  llvm::MapVector<BlockSize, std::vector<LaunchFacts>,
                  std::map<BlockSize, unsigned>>
      BySize;
  std::vector<LaunchFacts> Others;
  for (const LaunchFacts &L : U.get<KernelLaunches>().of(Code.root())) {
    const BlockShape Block{blockOf(L)};
    const bool IsKnown =
        Block.threads() > 0 && Block.threads() <= mostThreads();
    (IsKnown ? BySize[Block.Size] : Others).push_back(L);
  }
  SmallVector<BlockShape, 1> Shapes;
  for (const auto &[Size, Alike] : BySize) {
    BlockShape &Shape = Shapes.emplace_back(commonTo(Alike, Code.root()));
    Shape.Size = Size;
    Shape.IsKnown = true;
  }
  // The known blocks stand for the others, but not a test's `<<<1, 1>>>`.
  if (Others.empty() ? !Shapes.empty()
                     : llvm::any_of(Shapes, [](const BlockShape &S) {
                         return S.threads() >= WarpSize;
                       }))
    return Shapes;
  Shapes.clear();
  const BlockShape Common = commonTo(Others, Code.root());
  const bool IsToldWidth =
      llvm::any_of(Common.Given, [](auto &Entry) { return !Entry.second; });
  for (const BlockSize &Size :
       guessBlocks(Code, Others.empty() ? BlockSize{} : blockOf(Others.front()),
                   IsToldWidth))
    Shapes.emplace_back(Common).Size = Size;
  return Shapes;
}

bool hasSeveralThreads(Unit &U, const Program &Code, unsigned Axis) {
  const ArrayRef<LaunchFacts> Known = U.get<KernelLaunches>().of(Code.root());
  return Known.empty() ? Axis == 0
                       : llvm::any_of(Known, [&](const LaunchFacts &L) {
                           return L.Block[Axis].Range.Highest > 1;
                         });
}

/// The parameter that \p Branch tests, and a value that the simulator takes to
/// be unlikely there.
static std::optional<std::pair<const VarDecl *, int64_t>>
unlikelyIn(const Step &Branch) {
  if (Branch.What != Step::Branch || isLoop(Branch.At))
    return std::nullopt;
  const Term *Test = &Branch.test();
  const Term *Subject = Test;
  std::optional<int64_t> Value = 0;
  if (Test->Kind == Op::Equal || Test->Kind == Op::Less) {
    const bool IsLeft = Test->Operands[1]->constant().has_value();
    Subject = &Test->Operands[!IsLeft]->uncast();
    Value = Test->Operands[IsLeft]->constant();
    if (Test->Kind == Op::Less)
      Value = Value > IsLeft ? std::optional(*Value - IsLeft) : std::nullopt;
  }
  if (!Value || Subject->Kind != Op::Uniform ||
      !isa_and_nonnull<ParmVarDecl>(Subject->Variable) ||
      !Subject->Variable->getType()->isIntegralOrEnumerationType())
    return std::nullopt;
  return std::pair(Subject->Variable, *Value);
}

/// Sets the parameter that \p Branch tests, if the launches leave it free.
static bool choose(BlockShape &Arm, const Step &Branch) {
  const auto Choice = unlikelyIn(Branch);
  if (!Choice || Arm.Given.count(Choice->first) ||
      llvm::is_contained(Arm.Tied, Choice->first))
    return false;
  const auto Known = Arm.Known.find(Choice->first);
  if (Known != Arm.Known.end() && !Known->second.allows(Choice->second))
    return false;
  Arm.Chosen.push_back(Choice->first);
  Arm.Given[Choice->first] = Choice->second;
  return true;
}

std::vector<BlockShape> otherArmsOf(const Program &Code,
                                    const BlockShape &Shape) {
  const Slice Deciding(Code, [](const Step &S) { return S.concernsOthers(); });
  std::vector<BlockShape> Arms;
  const auto Add = [&](ArrayRef<const Step *> Outer, const Step &Branch) {
    if (Arms.size() == budget::OtherArms)
      return;
    BlockShape Arm = Shape;
    if (!choose(Arm, Branch))
      return;
    for (const Step *Around : llvm::reverse(Outer))
      choose(Arm, *Around);
    if (llvm::none_of(Arms, [&](auto &Old) { return Old.Given == Arm.Given; }))
      Arms.push_back(std::move(Arm));
  };
  SmallVector<const Step *> Tests;
  for (const Step &Branch : Code.Steps)
    if (Deciding.contains(Branch) && unlikelyIn(Branch))
      Tests.push_back(&Branch);
  for (const Step *Branch : Tests)
    Add({}, *Branch);
  // `if (a == 1 && b == 2)` is reached only if both are set.
  for (const Step *Branch : Tests) {
    if (Arms.size() == budget::OtherArms)
      break;
    const SmallVector<const Step *> Outer = Code.controlsOf(*Branch);
    for (const Step *Around : Outer)
      Add(Around, *Branch);
    Add(Outer, *Branch);
  }
  return Arms;
}

bool isInChosenArm(const Program &Code, const BlockShape &Shape,
                   const Step &S) {
  const SmallVector<const Step *> Controls = Code.controlsOf(S);
  return llvm::all_of(Shape.Chosen, [&](const VarDecl *Parameter) {
    return llvm::any_of(Controls, [&](const Step *Branch) {
      const auto Choice = unlikelyIn(*Branch);
      return Choice && Choice->first == Parameter;
    });
  });
}

} // namespace cuda_tidy
