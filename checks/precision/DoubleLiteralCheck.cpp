// cuda-double-literal: a double constant drags float arithmetic into FP64.

#include "CudaCheck.h"
#include "precision/NarrowingFix.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class DoubleLiteralCheck : public CudaCheck {
public:
  DoubleLiteralCheck(StringRef Name, tidy::ClangTidyContext *Context)
      : CudaCheck(Name, Context), IgnoreFoldable(flag("IgnoreFoldable")) {}

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    CudaCheck::storeOptions(Map);
    storeFlag(Map, "IgnoreFoldable", IgnoreFoldable);
  }

private:
  void checkUnit(Unit &U, const Pass &P) override;
  bool isFault(Unit &U, const Pass &P, const Occurrence &O) const;
  void noteCost(SourceLocation Loc, ArrayRef<Target> Targets);

  const bool IgnoreFoldable;
};

} // namespace

bool DoubleLiteralCheck::isFault(Unit &U, const Pass &P,
                                 const Occurrence &O) const {
  const DoubleExpression &E = O.Expression;
  const Expr &Root = *E.Nodes[0].E;
  // The user can do nothing about the insides of a library's macro.
  const bool IsInLibraryMacro =
      U.sources().isInSystemMacro(E.firstConstant()->getBeginLoc()) &&
      U.sources().isInSystemMacro(Root.IgnoreParenImpCasts()->getExprLoc());
  return !E.isOnPurpose() && E.computesAtRunTime() && !IsInLibraryMacro &&
         !(IgnoreFoldable && E.isNarrowedByOptimiser(U.context())) &&
         !P.targetsAt(*O.In, Root).empty();
}

void DoubleLiteralCheck::noteCost(SourceLocation Loc,
                                  ArrayRef<Target> Targets) {
  const std::optional<Target> Worst = slowestAtFp64(Targets);
  if (!Worst)
    return;
  if (const int Divisor = gpuOf(*Worst).Fp64Divisor; Divisor == Gpu::NoFp64)
    note(Loc, Worst->name() + " has no FP64 and demotes double to float");
  else
    note(Loc, "FP64 runs at 1/" + Twine(Divisor) + " of the FP32 rate on " +
                  Worst->name());
}

void DoubleLiteralCheck::checkUnit(Unit &U, const Pass &P) {
  // All instantiations and expansions of one constant share a finding.
  llvm::MapVector<SourceLocation, std::vector<Occurrence>> Sites;
  for (const Function &F : U.code().functions()) {
    if (!F.runsOnDevice() && !F.isInstantiated())
      continue;
    for (DoubleExpression &E : findDoubleExpressions(U, F))
      if (const Expr *Constant = E.firstConstant())
        Sites[U.sources().getFileLoc(Constant->getExprLoc())].push_back(
            {&F, std::move(E)});
  }

  for (const auto &[Loc, Site] : Sites) {
    const auto Fault = llvm::find_if(
        Site, [&](const Occurrence &O) { return isFault(U, P, O); });
    if (Fault == Site.end())
      continue;
    const Expr &Constant = *Fault->Expression.firstConstant();
    const StringRef Text = U.edits().text(Constant.getSourceRange());
    const std::string Subject =
        Text.empty() ? "a double constant in this macro"
        : isa<FloatingLiteral>(Constant) &&
                U.edits().isSpelledInPlace(Constant.getBeginLoc())
            ? ("double literal '" + Text + "'").str()
            : ("double constant '" + Text + "'").str();
    report(Loc, Subject + " moves this arithmetic to FP64",
           narrowingFix(U, *Fault, Site));

    const Expr &Root = *Fault->Expression.Nodes[0].E;
    const bool IsGuarded =
        any(U.guards().of(*Fault->In, Root) & Varies::ByTarget);
    noteCost(Loc, IsGuarded ? P.targetsAt(*Fault->In, Root) : P.allTargets());
    noteInstantiation(Fault->In->decl());
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createDoubleLiteralCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<DoubleLiteralCheck>(Name, Context);
}

} // namespace cuda_tidy
