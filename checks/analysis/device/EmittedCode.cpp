#include "analysis/device/EmittedCode.h"
#include "analysis/code/Cfgs.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/Facts.h"
#include "clang/AST/Attr.h"
#include "clang/Analysis/Analyses/Dominators.h"

using namespace clang;

namespace cuda_tidy {

std::vector<const Stmt *>
statementsOfEveryInstantiation(const FunctionDecl &Pattern) {
  std::vector<const Stmt *> Statements;
  walk(Pattern.getBody(), [&](const Stmt &S) {
    if (isa<LambdaExpr>(S) || (isa<IfStmt>(S) && cast<IfStmt>(S).isConstexpr()))
      return false;
    Statements.push_back(&S);
    return true;
  });
  return Statements;
}

/// `for (int i = 0; i < N; ++i)` where N is 0.
static bool isEmptyLoop(const Stmt *S, const ASTContext &Context) {
  const auto *Loop = dyn_cast_or_null<ForStmt>(S);
  const auto *Less =
      Loop ? dyn_cast_or_null<BinaryOperator>(Loop->getCond()) : nullptr;
  if (!Less || Less->getOpcode() != BO_LT || Less->isValueDependent())
    return false;
  const auto *Counter = dyn_cast_or_null<VarDecl>(
      Less->getLHS()->IgnoreImpCasts()->getReferencedDeclOfCallee());
  Expr::EvalResult First, End;
  return Counter && Counter->getInit() &&
         !Counter->getInit()->isValueDependent() &&
         Counter->getInit()->EvaluateAsInt(First, Context) &&
         Less->getRHS()->EvaluateAsInt(End, Context) &&
         llvm::APSInt::compareValues(First.Val.getInt(), End.Val.getInt()) >= 0;
}

static bool isTrap(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return nameOf(Callee) == "__trap";
}

const EmittedCode::Body &EmittedCode::bodyOf(const Function &F) {
  const auto [Entry, IsNew] = Bodies.try_emplace(&F);
  Body &Result = Entry->second;
  if (!IsNew)
    return Result;
  CFG *Graph = U.get<Cfgs>().of(F);
  if (!Graph)
    return Result;

  CFGPostDomTree Joins(Graph);
  llvm::SmallPtrSet<const CFGBlock *, 32> Seen;
  SmallVector<const CFGBlock *> Pending{&Graph->getEntry()};
  while (!Pending.empty()) {
    const CFGBlock *Block = Pending.pop_back_val();
    if (!Block || !Seen.insert(Block).second)
      continue;
    if (llvm::any_of(*Block, [&](const CFGElement &Element) {
          const auto S = Element.getAs<CFGStmt>();
          return S && Result.Live.insert(S->getStmt()).second &&
                 isTrap(S->getStmt());
        }))
      continue;
    const Stmt *Branch = Block->getTerminatorStmt();
    const Expr *Condition = Block->getLastCondition();
    const Fact Value = Condition
                           ? Facts(U, Facts::AsCompiled).of(F, {Condition, {}})
                           : Fact::any(BoolWidth);
    Result.Conditions |= Value.Variation;
    const bool IsOpen = Value.Folds == Folding::Perhaps && !Value.exact();
    // Whichever way the optimiser takes, it keeps the place where they meet.
    if (const auto *Node = Joins.getBase().getNode(Block);
        IsOpen && Node && Node->getIDom())
      Pending.push_back(Node->getIDom()->getBlock());
    if (isa_and_nonnull<SwitchStmt>(Branch)) {
      // The graph has only the case of a constant.
      if ((Value.Folds == Folding::Never && !Value.exact()) ||
          (Condition && !Condition->isValueDependent() &&
           Condition->isEvaluatable(U.context())))
        llvm::append_range(Pending, Block->succs());
    } else if (Block->succ_size() != 2) {
      llvm::append_range(Pending, Block->succs());
    } else if (!IsOpen) {
      if (Value.exact() != 0 && !isEmptyLoop(Branch, U.context()))
        Pending.push_back(Block->succ_begin()[0]);
      if (Value.allows(0))
        Pending.push_back(Block->succ_begin()[1]);
    }
  }
  return Result;
}

std::optional<Varies> EmittedCode::ofFunction(const Function &F) {
  if (!F.runsOnDevice())
    return std::nullopt;
  if (F.decl().hasAttr<CUDAGlobalAttr>() || isExported(U, F))
    return Varies::Never;
  // The first value answers recursive uses, which add no way in.
  if (const auto [Entry, IsNew] = Known.try_emplace(&F); !IsNew)
    return Entry->second;
  std::optional<Varies> Result;
  for (const Use &Place : F.uses()) {
    if (Result == Varies::Never)
      break;
    if (isa<LambdaExpr>(Place.At))
      continue;
    if (const std::optional<Varies> Way = of(*Place.In, *Place.At))
      Result = Result.value_or(*Way) & *Way;
  }
  return Known[&F] = Result;
}

std::optional<Varies> EmittedCode::of(const Function &F, const Stmt &S) {
  const std::optional<Varies> Reached = ofFunction(F);
  if (!Reached || !bodyOf(F).Live.contains(&S))
    return std::nullopt;
  // Skipped text before the statement may return.
  const SourceRange Before(F.decl().getBody()->getBeginLoc(), S.getBeginLoc());
  return *Reached | bodyOf(F).Conditions | U.conditionals().touching(Before) |
         U.dependence().of(F, S);
}

} // namespace cuda_tidy
