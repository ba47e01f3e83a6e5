#include "portability/intrinsics/WholeWarp.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "portability/intrinsics/WarpUniformity.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// The jumps of a function that only some threads may take.
class Jumps {
public:
  explicit Jumps(Unit &U) : U(U) {}

  struct Summary {
    bool HasGoto = false;
    /// The position of the first `return` that may be divergent.
    std::optional<unsigned> FirstReturn;
    /// The loops and switches that only some threads may leave.
    llvm::DenseSet<const Stmt *> PartedLoops;
    SmallVector<const FunctionDecl *> SharedKernels;
  };
  const Summary &of(const Function &F);

private:
  Unit &U;
  std::map<const Function *, Summary> Known;
};

class WholeWarp {
public:
  explicit WholeWarp(Unit &U) : U(U), Uniform(U) {}

  bool runs(const Function &F, const Stmt &S);

  WarpProof Result;

private:
  bool enters(const Function &F);
  bool isAltered(const Function &F, const Stmt &S);

  /// Also ends recursion through callers.
  bool isExhausted() { return ++Steps > budget::FactSteps; }

  Unit &U;
  WarpUniformity Uniform;
  llvm::DenseSet<const Function *> Entered;
  unsigned Steps = 0;
};

} // namespace

/// Whether the whole warp enters \p F. All its callers must be known.
bool WholeWarp::enters(const Function &F) {
  if (F.decl().hasAttr<CUDAGlobalAttr>())
    return Result.IsReached = true;
  if (Entered.contains(&F))
    return true;
  const bool IsInHeader = U.headers().isShared(F.decl().getLocation());
  Result.CrossesHeader |= IsInHeader;
  // The uses of an object's member, and names outside any function, are not all
  // known. A header's function may have its callers in other files.
  const auto *Method = dyn_cast<CXXMethodDecl>(&F.decl());
  if ((F.uses().empty() && (!IsInHeader || F.decl().isReferenced())) ||
      (Method && !Method->isStatic()) || isExported(U, F) ||
      isNamedOutsideBodies(U, F) ||
      !U.get<InactiveCode>().mentionsOf(nameOf(&F.decl())).empty() ||
      !U.code().failedInstantiations().empty() ||
      !llvm::all_of(F.uses(), [&](const Use &Place) {
        return callAt(Place) && runs(*Place.In, *Place.At);
      }))
    return false;
  Entered.insert(&F);
  return true;
}

/// Whether another build that compiles \p S may have other code on the way to
/// it. The rivals of its own branches are not on that way.
bool WholeWarp::isAltered(const Function &F, const Stmt &S) {
  const SourceManager &SM = U.sources();
  const Stmt *Last = &withLoopsAround(F, S);
  InactiveCode &Inactive = U.get<InactiveCode>();
  SourceLocation From = SM.getExpansionLoc(F.decl().getBody()->getBeginLoc());
  const auto Around =
      U.conditionals().branchesAround(SM.getExpansionLoc(S.getBeginLoc()));
  for (const Conditionals::Branch &B : llvm::reverse(Around)) {
    if (B.ChainBegin < From)
      continue;
    if (Inactive.alters({From, B.ChainBegin.getLocWithOffset(-2)}))
      return true;
    From = B.Range.getBegin();
  }
  return Inactive.alters({From, Last->getEndLoc()});
}

const Jumps::Summary &Jumps::of(const Function &F) {
  const auto [Entry, IsNew] = Known.try_emplace(&F);
  Summary &Result = Entry->second;
  if (!IsNew)
    return Result;
  Result.HasGoto = !F.statementsOf<GotoStmt, IndirectGotoStmt>().empty();
  for (const Stmt *Jump :
       F.statementsOf<ReturnStmt, BreakStmt, ContinueStmt>()) {
    if (WarpUniformity Uniform(U); Uniform.isUnderUniformBranches(F, *Jump)) {
      Result.SharedKernels.append(Uniform.SharedKernels);
      continue;
    }
    if (isa<ReturnStmt>(Jump) && !Result.FirstReturn)
      Result.FirstReturn = F.position(Jump);
    for (const Stmt *Outer = Jump; Outer; Outer = F.statementAround(Outer)) {
      if (isa<SwitchStmt>(Outer))
        Result.PartedLoops.insert(Outer);
      if (!isLoop(Outer))
        continue;
      Result.PartedLoops.insert(Outer);
      if (!isa<ReturnStmt>(Jump))
        break;
    }
  }
  return Result;
}

bool WholeWarp::runs(const Function &F, const Stmt &S) {
  if (isExhausted() || !F.position(&S) ||
      !Uniform.isUnderUniformBranches(F, S) || isAltered(F, S))
    return false;
  Result.SharedKernels.append(std::exchange(Uniform.SharedKernels, {}));
  const Jumps::Summary &Parting = U.get<Jumps>().of(F);
  Result.SharedKernels.append(Parting.SharedKernels);
  if (Parting.HasGoto ||
      (Parting.FirstReturn && Parting.FirstReturn < F.position(&S)))
    return false;
  for (const Stmt *Outer = &S; Outer; Outer = F.statementAround(Outer))
    if (Parting.PartedLoops.contains(Outer))
      return false;
  return enters(F);
}

WarpProof proveWholeWarp(Unit &U, const Function &F, const Stmt &S) {
  WholeWarp Prover(U);
  Prover.Result.Holds = Prover.runs(F, S);
  return Prover.Result;
}

} // namespace cuda_tidy
