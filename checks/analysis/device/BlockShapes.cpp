#include "analysis/device/BlockShapes.h"
#include "analysis/device/LaunchRanges.h"
#include "analysis/value/Launches.h"
#include "analysis/value/Multiples.h"
#include "arch/Limits.h"
#include "clang/AST/Attr.h"
#include <numeric>

using namespace clang;

namespace cuda_tidy {

static unsigned mostThreads() { return commonLimits().ThreadsPerBlock; }

static BlockShape::Arguments argumentsOf(Unit &U, const Launch &L,
                                         const Function &Kernel) {
  const Operand Width = L.Block.field("x");
  const ValueDecl *Variable = U.get<Values>().variable(*L.In, Width);
  BlockShape::Arguments Found;
  if (!isa<CUDAKernelCallExpr>(L.Call))
    return Found;
  for (const auto [Parameter, Argument] :
       llvm::zip(Kernel.decl().parameters(), L.Call->arguments())) {
    if (!Parameter->getType()->isIntegerType() ||
        Parameter->getType()->isBooleanType())
      continue;
    if (Variable && U.get<Values>().variable(*L.In, {Argument, {}}) == Variable)
      Found[Parameter] = std::nullopt;
    else if (const std::optional<int64_t> Value =
                 U.get<Values>().integer(*L.In, {Argument, {}});
             Value > 0 && Value <= mostThreads())
      Found[Parameter] = Value;
  }
  return Found;
}

BlockShapes::BlockShapes(Unit &U) : U(U) {
  for (const Launch &L : U.get<Launches>().all()) {
    const Function *Kernel = U.code().find(L.Kernel);
    if (!Kernel)
      continue;
    const BlockShape::Arguments Given = argumentsOf(U, L, *Kernel);
    BlockShape::Arguments &Agreed =
        Arguments.try_emplace(Kernel, Given).first->second;
    for (const auto &Argument : std::exchange(Agreed, {}))
      if (llvm::is_contained(Given, Argument))
        Agreed.insert(Argument);
    for (const ParmVarDecl *Parameter : Kernel->decl().parameters())
      if (Parameter->getType()->isIntegerType()) {
        int64_t &Factor = Factors[Kernel][Parameter];
        Factor = std::gcd(Factor, factorOf(U, *L.In, L.argument(*Parameter)));
      }
    Sizes Found{};
    for (const auto [Size, Axis] :
         llvm::zip(Found, std::array<StringRef, 3>{"x", "y", "z"}))
      if (const std::optional<int64_t> Known =
              U.get<Values>().integer(*L.In, L.Block.field(Axis));
          Known > 0 && Known <= mostThreads())
        Size = *Known;
    if (auto &Seen = Launched[Kernel]; !llvm::is_contained(Seen, Found))
      Seen.push_back(Found);
  }
}

static unsigned mostThreadsOf(const FunctionDecl &Kernel) {
  const auto *Bounds = Kernel.getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return mostThreads();
  const std::optional<llvm::APSInt> Most =
      Bounds->getMaxThreads()->getIntegerConstantExpr(Kernel.getASTContext());
  return Most && *Most > 0 ? Most->getLimitedValue(mostThreads())
                           : mostThreads();
}

SmallVector<BlockShape> BlockShapes::of(const Program &Code) const {
  SmallVector<BlockShape> Shapes = sizesOf(Code);
  const bool FollowsData =
      llvm::any_of(Code.Pool.all(),
                   [](const Term &T) { return T.Kind == Op::GridSize; }) &&
      U.get<LaunchRanges>().gridFollowsData(Code.root());
  for (BlockShape &Shape : Shapes) {
    Shape.GridFollowsData = FollowsData;
    Shape.Given = Arguments.lookup(&Code.root());
    Shape.Factors = Factors.lookup(&Code.root());
  }
  return Shapes;
}

SmallVector<BlockShape> BlockShapes::sizesOf(const Program &Code) const {
  const SmallVector<Sizes, 2> Given = Launched.lookup(&Code.root());
  SmallVector<BlockShape> Shapes;
  for (const Sizes &Launch : Given)
    if (const BlockShape Shape{Launch, true};
        Shape.threads() > 0 && Shape.threads() <= mostThreads())
      Shapes.push_back(Shape);
  if (!Shapes.empty())
    return Shapes;

  std::array<bool, 3> Reads{};
  const BlockShape::Arguments Passed = Arguments.lookup(&Code.root());
  bool KnowsOfWarps = llvm::any_of(
      Passed, [](const auto &Argument) { return !Argument.second; });
  for (const Term &T : Code.Pool.all()) {
    if (T.Kind == Op::ThreadIndex && T.Origin)
      Reads[T.Value] = true;
    KnowsOfWarps |= (T.Kind == Op::BlockSize && T.Origin) ||
                    (T.UniformIn == Uniformity::Warp && T.Kind > Op::Select) ||
                    (T.Kind == Op::Divide && T.UniformIn == Uniformity::Thread);
  }
  static constexpr Sizes Usual[] = {
      {32, 1, 1},   {64, 1, 1}, {128, 1, 1}, {256, 1, 1}, {512, 1, 1},
      {1024, 1, 1}, {32, 2, 1}, {8, 8, 1},   {32, 4, 1},  {16, 8, 1},
      {16, 16, 1},  {32, 8, 1}, {32, 16, 1}, {32, 32, 1}, {32, 2, 2},
      {4, 4, 4},    {8, 8, 8}};
  const unsigned Most = mostThreadsOf(Code.root().decl());
  for (const Sizes &Guess : Usual) {
    if ((Guess[2] > 1) != Reads[2] || (Guess[1] > 1) != (Reads[1] || Reads[2]))
      continue;
    BlockShape Shape{Guess};
    for (const unsigned Axis : {0, 1, 2})
      if (!Given.empty() && Given.front()[Axis] > 0)
        Shape.Size[Axis] = Given.front()[Axis];
    if (Shape.threads() <= Most && llvm::none_of(Shapes, [&](auto &Other) {
          return Other.Size == Shape.Size;
        }))
      Shapes.push_back(Shape);
  }
  // `__launch_bounds__(16)` allows none of them.
  if (Shapes.empty())
    Shapes.push_back({{Most, 1, 1}});
  // One warp would hide what goes on between warps.
  if (KnowsOfWarps && Shapes.size() > 1 && Shapes.front().threads() == WarpSize)
    Shapes.erase(Shapes.begin());
  return Shapes;
}

} // namespace cuda_tidy
