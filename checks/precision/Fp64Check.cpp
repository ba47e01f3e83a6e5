#include "precision/Fp64Check.h"
#include "analysis/link/UnitSummary.h"
#include "precision/ColdCode.h"
#include "precision/Fp64Cost.h"
#include "precision/NarrowingFix.h"
#include "precision/Optimiser.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// All instantiations and expansions of one origin share a finding.
struct Sites {
  explicit Sites(Unit &U) {
    for (const Function &F : U.code().functions()) {
      if (!F.runsOnDevice() && !F.isInstantiated())
        continue;
      for (DoubleExpression &E : findDoubleExpressions(U, F)) {
        if (!E.Origin)
          continue;
        const SourceLocation Loc =
            U.sources().getFileLoc(E.Origin->getExprLoc());
        std::vector<Occurrence> &Site = ByOrigin[{Loc, E.startsAtCall()}];
        Site.push_back({&F, std::move(E)});
      }
    }
  }

  /// One use of a macro may hold an origin of each kind.
  llvm::MapVector<std::pair<SourceLocation, unsigned>, std::vector<Occurrence>>
      ByOrigin;
};

} // namespace

bool Fp64Check::isAccident(Unit &U, const DoubleExpression &E) {
  if (!E.Origin || E.isOnPurpose() || !E.computesAtRunTime())
    return false;
  // The user can do nothing about the insides of a library's macro.
  return !U.sources().isInSystemMacro(E.Origin->getBeginLoc()) ||
         !U.sources().isInSystemMacro(
             E.Nodes[0].E->IgnoreParenImpCasts()->getExprLoc());
}

void Fp64Check::noteCost(SourceLocation Loc, ArrayRef<Target> Targets) {
  if (const std::string Cost = fp64CostOn(Targets); !Cost.empty())
    note(Loc, Cost);
}

void Fp64Check::checkUnit(Unit &U, const Pass &P) {
  for (const auto &[Origin, Site] : U.get<Sites>().ByOrigin) {
    const auto IsFault = [&](const Occurrence &O) {
      return isAccident(U, O.Expression) && reports(U, O) &&
             !P.targetsAt(*O.In, *O.Expression.Nodes[0].E).empty();
    };
    const auto Fault = llvm::find_if(Site, IsFault);
    if (Fault == Site.end())
      continue;
    const SourceLocation Loc = Origin.first;
    report(Loc, describe(U, Fault->Expression), narrowingFix(U, *Fault, Site));

    const Expr &Root = *Fault->Expression.Nodes[0].E;
    const bool IsGuarded =
        any(U.dependence().of(*Fault->In, Root) & Varies::ByTarget);
    blame(Fault->Expression.Origin->getExprLoc());
    if (llvm::all_of(Site, [&](const Occurrence &O) {
          return !IsFault(O) || losesItsFp64(U, *O.In, O.Expression);
        })) {
      notePedantic(
          "an optimised build folds it, so this is FP64 under -G only");
      countAs({"many doubles are left for the optimiser to fold",
               /*MostApart=*/10});
    } else {
      noteCost(Loc, IsGuarded ? P.targetsAt(*Fault->In, Root) : P.allTargets());
      if (isCold(U, *Fault->In, Root))
        countAs({"these doubles are outside the work of their kernels",
                 /*MostApart=*/UINT_MAX, /*IsFixedWhole=*/false,
                 MostMinorApart});
    }
    noteInstantiation(Fault->In->decl());
  }
}

} // namespace cuda_tidy
