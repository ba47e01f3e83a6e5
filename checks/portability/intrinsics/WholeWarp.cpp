#include "portability/intrinsics/WholeWarp.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Names.h"
#include "analysis/value/Facts.h"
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
    llvm::DenseSet<const Stmt *> PartedLoops;
  };
  const Summary &of(const Function &F);

private:
  Unit &U;
  std::map<const Function *, Summary> Known;
};

/// Proves that all lanes of a warp reach a statement; false without a proof.
class WholeWarp {
public:
  explicit WholeWarp(Unit &U) : U(U) {}

  bool runs(const Function &F, const Stmt &S);
  bool isUnderUniformBranches(const Function &F, const Stmt &S);

private:
  bool enters(const Function &F);

  /// Also ends recursion through callers.
  bool isExhausted() { return ++Steps > budget::FactSteps; }

  Unit &U;
  unsigned Steps = 0;
};

} // namespace

static bool isUniform(Unit &U, const Function &F, const Expr *Condition) {
  if (!Condition)
    return true;
  const Fact Value = Facts(U, Facts::AsCompiled).of(F, {Condition, {}});
  return Value.UniformIn == Uniformity::Block &&
         Value.RestsOn == Assumption::None;
}

bool WholeWarp::isUnderUniformBranches(const Function &F, const Stmt &S) {
  for (const Stmt *Inner = &S, *Outer = F.parent(Inner); Outer;
       Inner = Outer, Outer = F.parent(Inner)) {
    const Expr *Condition = nullptr;
    if (const auto *If = dyn_cast<IfStmt>(Outer))
      Condition = If->getCond();
    else if (const auto *For = dyn_cast<ForStmt>(Outer))
      Condition = For->getCond();
    else if (const auto *While = dyn_cast<WhileStmt>(Outer))
      Condition = While->getCond();
    else if (const auto *Do = dyn_cast<DoStmt>(Outer))
      Condition = Do->getCond();
    else if (const auto *Select = dyn_cast<ConditionalOperator>(Outer))
      Condition = Select->getCond();
    else if (const auto *Both = dyn_cast<BinaryOperator>(Outer))
      Condition = Both->isLogicalOp() ? Both->getLHS() : nullptr;
    else if (isa<SwitchStmt, CXXForRangeStmt, BinaryConditionalOperator>(Outer))
      return false;
    if ((Condition != Inner || isLoop(Outer)) && !isUniform(U, F, Condition))
      return false;
  }
  return true;
}

/// Whether the whole warp enters \p F. All its callers must be known.
bool WholeWarp::enters(const Function &F) {
  if (F.decl().hasAttr<CUDAGlobalAttr>())
    return true;
  // The uses of a member, and names outside any function, are not all known.
  if (F.uses().empty() || isa<CXXMethodDecl>(F.decl()) || isExported(U, F) ||
      !U.sources().isInMainFile(F.decl().getLocation()) ||
      U.conditionals().dependsOnPass() ||
      !U.get<InactiveCode>().mentionsOf(nameOf(&F.decl())).empty() ||
      !U.code().failedInstantiations().empty())
    return false;
  return llvm::all_of(F.uses(), [&](const Use &Place) {
    return callAt(Place) && runs(*Place.In, *Place.At);
  });
}

const Jumps::Summary &Jumps::of(const Function &F) {
  const auto [Entry, IsNew] = Known.try_emplace(&F);
  Summary &Result = Entry->second;
  if (!IsNew)
    return Result;
  Result.HasGoto = !F.statementsOf<GotoStmt, IndirectGotoStmt>().empty();
  for (const Stmt *Jump :
       F.statementsOf<ReturnStmt, BreakStmt, ContinueStmt>()) {
    if (WholeWarp(U).isUnderUniformBranches(F, *Jump))
      continue;
    if (isa<ReturnStmt>(Jump) && !Result.FirstReturn)
      Result.FirstReturn = F.position(Jump);
    for (const Stmt *Outer = Jump; Outer; Outer = F.statementAround(Outer)) {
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
  if (isExhausted() || !F.position(&S) || !isUnderUniformBranches(F, S) ||
      any(U.conditionals().touching(F.decl().getSourceRange())) ||
      U.get<InactiveCode>().alters(F.decl().getBody()->getSourceRange()))
    return false;
  const Jumps::Summary &Parting = U.get<Jumps>().of(F);
  if (Parting.HasGoto ||
      (Parting.FirstReturn && Parting.FirstReturn < F.position(&S)))
    return false;
  for (const Stmt *Outer = &S; Outer; Outer = F.statementAround(Outer))
    if (Parting.PartedLoops.contains(Outer))
      return false;
  return enters(F);
}

bool isRunByWholeWarp(Unit &U, const Function &F, const Stmt &S) {
  return WholeWarp(U).runs(F, S);
}

} // namespace cuda_tidy
