#include "analysis/device/LaunchRanges.h"
#include "analysis/value/Bounds.h"
#include "arch/Limits.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_tidy {

LaunchRanges::LaunchRanges(Unit &U) : U(U) {
  for (const Launch &L : U.get<Launches>().all())
    ByKernel[U.code().find(L.Kernel)].push_back(&L);
}

static int64_t mostBlocks(Unit &U, const Launch &L, StringRef Axis) {
  const Operand Blocks = L.Grid.field(Axis);
  const int64_t Most = highestOf(
      U, *L.In, Blocks, U.get<Values>().variable(*L.In, L.Block.field(Axis)));
  // A square grid is held to the limit of its rows.
  return areEqual(U, *L.In, Blocks, L.Grid.field("y"))
             ? std::min<int64_t>(Most, commonLimits().Grid[1])
             : Most;
}

Interval LaunchRanges::rangeIn(const Launch &L, const Term &T, unsigned Depth) {
  constexpr unsigned MostDepth = 8;
  Interval Range = T.Range;
  if (T.Kind >= Op::ThreadIndex && T.Kind <= Op::GridSize) {
    const StringRef Axis = StringRef("xyz").substr(T.Value, 1);
    const int64_t Size = T.Kind == Op::ThreadIndex || T.Kind == Op::BlockSize
                             ? highestOf(U, *L.In, L.Block.field(Axis))
                             : mostBlocks(U, L, Axis);
    Range.Highest = Size - (T.Kind <= Op::BlockIndex);
  } else if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(T.Variable);
             Parameter && T.Kind == Op::Uniform) {
    Range = {0, highestOf(U, *L.In, {L.argument(*Parameter), {}})};
  } else if (T.Kind == Op::Cast && Depth < MostDepth) {
    Range = rangeIn(L, *T.Operands[0], Depth + 1);
  } else if (T.Kind > Op::Select && Depth < MostDepth) {
    Range = rangeOf(T.Kind, rangeIn(L, *T.Operands[0], Depth + 1),
                    rangeIn(L, *T.Operands[1], Depth + 1));
  }
  return Range.Lowest < T.Range.Lowest || Range.Highest > T.Range.Highest ||
                 Range.Lowest > Range.Highest
             ? T.Range
             : Range;
}

bool LaunchRanges::gridFollowsData(const Function &Kernel) {
  // More than any grid that is capped, or sized by what the GPU holds at once.
  constexpr int64_t ManyBlocks = 1 << 17;
  const auto Found = ByKernel.find(&Kernel);
  return Found != ByKernel.end() &&
         llvm::all_of(Found->second, [&](const Launch *L) {
           return isa_and_nonnull<BinaryOperator, ConditionalOperator,
                                  CallExpr>(
                      U.get<Values>().source(*L->In, L->Grid.field("x"))) &&
                  mostBlocks(U, *L, "x") > ManyBlocks;
         });
}

/// Whether a function in another of the project's files returns the grid. Such
/// a helper often caps it.
static bool isSizedElsewhere(Unit &U, const Launch &L) {
  return llvm::any_of(
      ArrayRef{L.Grid, L.Grid.field("x")}, [&](const Operand &Size) {
        const auto *Call =
            dyn_cast_or_null<CallExpr>(U.get<Values>().source(*L.In, Size));
        const FunctionDecl *Helper = Call ? Call->getDirectCallee() : nullptr;
        return Helper && !Helper->isDefined() && !Helper->getBuiltinID() &&
               !U.toolkit().contains(Helper->getLocation()) &&
               !U.context().getSourceManager().isInSystemHeader(
                   Helper->getLocation());
      });
}

bool LaunchRanges::fits(const Function &F, const Term &Product) {
  const auto Fits = [&](const Launch *L) {
    return isSizedElsewhere(U, *L) ||
           rangeOf(Op::Multiply, rangeIn(*L, *Product.Operands[0], 0),
                   rangeIn(*L, *Product.Operands[1], 0))
                   .Highest <= rangeOf(Product.Type).Highest;
  };
  llvm::SmallSetVector<const Function *, 4> Reaching;
  Reaching.insert(&F);
  for (size_t At = 0; At < Reaching.size(); ++At) {
    const Function &Next = *Reaching[At];
    if (Next.decl().hasAttr<CUDAGlobalAttr>()) {
      const auto Found = ByKernel.find(&Next);
      if (Found == ByKernel.end() || !llvm::all_of(Found->second, Fits))
        return false;
    } else if (Next.uses().empty() || !Next.runsOnDevice()) {
      return false;
    } else {
      for (const Use &Place : Next.uses())
        Reaching.insert(Place.In);
    }
  }
  return true;
}

} // namespace cuda_tidy
