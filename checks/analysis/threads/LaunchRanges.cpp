#include "analysis/threads/LaunchRanges.h"
#include "analysis/Bounds.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_tidy {

LaunchRanges::LaunchRanges(Unit &U) : U(U) {
  for (const Launch &L : U.get<Launches>().all())
    ByKernel[U.code().find(L.Kernel)].push_back(&L);
}

Interval LaunchRanges::rangeIn(const Launch &L, const Term &T, unsigned Depth) {
  constexpr unsigned MostDepth = 8;
  Interval Range = T.Range;
  if (T.Kind >= Op::ThreadIndex && T.Kind <= Op::GridSize) {
    const StringRef Axis = StringRef("xyz").substr(T.Value, 1);
    const Operand Side = L.Block.field(Axis);
    const int64_t Size = T.Kind == Op::ThreadIndex || T.Kind == Op::BlockSize
                             ? highestOf(U, *L.In, Side)
                             : highestOf(U, *L.In, L.Grid.field(Axis),
                                         U.get<Values>().variable(*L.In, Side));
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

bool LaunchRanges::fits(const Function &F, const Term &Product) {
  const auto Fits = [&](const Launch *L) {
    return rangeOf(Op::Multiply, rangeIn(*L, *Product.Operands[0], 0),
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
