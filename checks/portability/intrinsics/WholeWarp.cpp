#include "portability/intrinsics/WholeWarp.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Names.h"
#include "analysis/device/EmittedCode.h"
#include "analysis/value/Values.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// The statements of a function that may take only some threads with them.
class Jumps {
public:
  explicit Jumps(Unit &U) : U(U) {}

  struct Summary {
    bool HasGoto = false;
    /// The position of the first `return` that may part the warp.
    std::optional<unsigned> FirstReturn;
    llvm::DenseSet<const Stmt *> PartedLoops;
  };
  const Summary &of(const Function &F);

private:
  Unit &U;
  std::map<const Function *, Summary> Known;
};

/// Says no wherever it has no proof.
class WholeWarp {
public:
  explicit WholeWarp(Unit &U) : U(U) {}

  bool runs(const Function &F, const Stmt &S);
  bool isUnderUniformBranches(const Function &F, const Stmt &S);

private:
  bool enters(const Function &F);
  bool isUniform(const Function &F, const Stmt *S);
  bool isUniform(const Function &F, const VarDecl &Variable);

  /// Also ends recursion, through functions and through initialisers.
  bool isExhausted() { return ++Steps > 2000; }

  Unit &U;
  llvm::SmallPtrSet<const VarDecl *, 4> Assumed;
  unsigned Steps = 0;
};

} // namespace

bool WholeWarp::isUniform(const Function &F, const VarDecl &Variable) {
  if (U.toolkit().contains(Variable.getLocation()) ||
      U.sources().isInSystemHeader(Variable.getLocation()))
    return llvm::is_contained({"warpSize", "blockIdx", "blockDim", "gridDim"},
                              Variable.getName());
  if (!Variable.hasLocalStorage() || !Variable.getType()->isArithmeticType())
    return false;
  if (Assumed.contains(&Variable))
    return true;
  if (isa<ParmVarDecl>(Variable) ? !F.decl().hasAttr<CUDAGlobalAttr>()
                                 : !Variable.getInit())
    return false;
  Assumed.insert(&Variable);
  const ArrayRef<const Stmt *> Writes =
      U.get<Values>().writesIn(F).usesBeyondReading(Variable);
  const bool Result =
      isUniform(F, Variable.getInit()) &&
      llvm::all_of(Writes, [&](const Stmt *Write) {
        // Only the step of a loop that declares it.
        const auto *Loop = dyn_cast_or_null<ForStmt>(F.parent(Write));
        const auto *Counters =
            Loop ? dyn_cast_or_null<DeclStmt>(Loop->getInit()) : nullptr;
        return Counters && Loop->getInc() == Write &&
               llvm::is_contained(Counters->decls(), &Variable) &&
               isUniform(F, Write);
      });
  Assumed.erase(&Variable);
  return Result;
}

bool WholeWarp::isUniform(const Function &F, const Stmt *S) {
  if (!S)
    return true;
  const auto *E = dyn_cast<Expr>(S);
  if (!E || E->isValueDependent() || isExhausted())
    return false;
  if (E->isPRValue() && E->isEvaluatable(U.context()))
    return true;
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return isa<VarDecl>(Name->getDecl()) &&
           isUniform(F, *cast<VarDecl>(Name->getDecl()));
  // Clang's own blockDim.x.
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(E))
    return isUniform(F, Property->getSyntacticForm());
  if (const auto *Base = dyn_cast<OpaqueValueExpr>(E))
    return Base->getSourceExpr() && isUniform(F, Base->getSourceExpr());
  return isa<ParenExpr, CastExpr, UnaryOperator, BinaryOperator, MemberExpr,
             MSPropertyRefExpr, ConditionalOperator>(E) &&
         llvm::all_of(E->children(),
                      [&](const Stmt *Child) { return isUniform(F, Child); });
}

bool WholeWarp::isUnderUniformBranches(const Function &F, const Stmt &S) {
  for (const Stmt *Inner = &S, *Outer = F.parent(Inner); Outer;
       Inner = Outer, Outer = F.parent(Inner)) {
    const Stmt *Condition = nullptr;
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
    if ((Condition != Inner || isLoop(Outer)) && !isUniform(F, Condition))
      return false;
  }
  return true;
}

/// Every caller must be in sight.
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
