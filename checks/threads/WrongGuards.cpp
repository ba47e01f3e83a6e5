#include "threads/WrongGuards.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/HostNumbers.h"

using namespace clang;

namespace cuda_tidy {

/// The one parameter whose argument sizes the grid along \p Axis, or null.
static const ParmVarDecl *countAlong(Unit &U, const Program &Code,
                                     const Launch &L, unsigned Axis) {
  Values &Known = U.get<Values>();
  const Term &Side = Known.term(*L.In, sideOf(L.Grid, Axis));
  HostNumbers Uses(U, *L.In, /*Count=*/0);
  SmallVector<const ParmVarDecl *, 1> Found;
  for (const auto [Own, Declared] :
       llvm::zip(Code.root().decl().parameters(), L.Kernel->parameters())) {
    const Operand Given{L.argument(*Declared), {}};
    const Term &Count = Known.term(*L.In, Given).uncast();
    if (!Own->getType()->isIntegerType() || !isCount(Count) ||
        !findIn(Side, [&](const Term &T) { return Uses.areSame(T, Count); }))
      continue;
    // `assert(width == height)`
    if (mayBeRestricted(U, *L.In, Given))
      return nullptr;
    Found.push_back(Own);
  }
  return Found.size() == 1 ? Found.front() : nullptr;
}

/// Whether \p Branch compares the index along \p Axis with \p Count.
static bool bounds(const Step &Branch, unsigned Axis, const VarDecl *Count) {
  return findUnder(
      *Branch.Subject, [](const Term &T) { return T.Type.isBool(); },
      [&](const Term &T) {
        return T.Kind == Op::Less && axisOfGridIndex(*T.Operands[0]) == Axis &&
               T.Operands[1]->uncast().Kind == Op::Uniform &&
               T.Operands[1]->uncast().Variable == Count;
      });
}

/// Whether some test compares the index along \p Axis with anything made of
/// \p Count, or with the other index, as for a triangle.
static bool isBoundedElsewhere(const Program &Code, unsigned Axis,
                               const VarDecl *Count) {
  const auto Compares = [&](const Term *Index, const Term *Other) {
    return axisOfGridIndex(*Index) == Axis &&
           findIn(*Other, [&](const Term &T) {
             return T.Variable == Count || T.Kind == Op::BlockIndex;
           });
  };
  return llvm::any_of(Code.Pool.all(), [&](const Term &T) {
    return T.Kind == Op::Less && (Compares(T.Operands[0], T.Operands[1]) ||
                                  Compares(T.Operands[1], T.Operands[0]));
  });
}

/// `i < columns` in a grid that is rounded up from `rows`, which the kernel is
/// given and never reads.
static std::optional<WrongGuard> guardInPlaceOf(Unit &U, const Program &Code,
                                                const Launch &L,
                                                const ParmVarDecl &Meant) {
  Values &Known = U.get<Values>();
  const Term &Blocks = Known.term(*L.In, sideOf(L.Grid, 0));
  if (Meant.isReferenced() || !isRoundedUp(U, Blocks))
    return std::nullopt;
  // `size(-1)` may be any of the others.
  const auto IsSide = [&](const Term &T) {
    return frameworkCalledBy(T.Origin) == Framework::Extent &&
           cast<CallExpr>(T.Origin)->getNumArgs() == 1 &&
           isa<IntegerLiteral>(
               cast<CallExpr>(T.Origin)->getArg(0)->IgnoreImpCasts());
  };
  HostNumbers Uses(U, *L.In, /*Count=*/0);
  for (const Step &Branch : Code.Steps)
    for (const ParmVarDecl *Tested : Code.root().decl().parameters()) {
      if (Branch.What != Step::Branch || !Branch.Condition ||
          !L.argument(*Tested) || !bounds(Branch, 0, Tested))
        continue;
      // Two sizes of one tensor are apart, but a caller may pass one count
      // twice.
      const Term &Count = Known.term(*L.In, {L.argument(*Tested), {}}).uncast();
      if (IsSide(Count) && findIn(Blocks, [&](const Term &T) {
            return IsSide(T) && !Uses.areSame(T, Count) &&
                   nameOnePlace(*objectOf(*cast<CallExpr>(T.Origin)),
                                *objectOf(*cast<CallExpr>(Count.Origin)));
          }))
        return WrongGuard{&Branch, 0, Tested, &Meant};
    }
  return std::nullopt;
}

std::optional<WrongGuard> wrongGuardOf(Unit &U, const Program &Code,
                                       const Launch &L) {
  const ParmVarDecl *const Counts[] = {countAlong(U, Code, L, 0),
                                       countAlong(U, Code, L, 1)};
  if (Counts[0] && !Counts[1])
    return guardInPlaceOf(U, Code, L, *Counts[0]);
  if (!Counts[0] || Counts[0] == Counts[1])
    return std::nullopt;
  for (const Step &Write : Code.Steps) {
    if (Write.What != Step::Write || Write.Memory != Step::Global)
      continue;
    const SmallVector<const Step *> Controls = Code.controlsOf(Write);
    const auto Bounding = [&](unsigned Axis, unsigned CountOf) {
      const auto *Found = llvm::find_if(Controls, [&](const Step *Branch) {
        return bounds(*Branch, Axis, Counts[CountOf]);
      });
      return Found == Controls.end() ? nullptr : *Found;
    };
    for (const unsigned Axis : {0, 1})
      if (const Step *Branch = Bounding(Axis, 1 - Axis);
          Branch && Branch->Condition &&
          !isBoundedElsewhere(Code, Axis, Counts[Axis]) &&
          Bounding(1 - Axis, 1 - Axis) &&
          findIndex(*Write.Subject, Op::BlockIndex, Axis))
        return WrongGuard{Branch, Axis, Counts[1 - Axis], Counts[Axis]};
  }
  return std::nullopt;
}

} // namespace cuda_tidy
