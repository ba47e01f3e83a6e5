#include "analysis/code/GuardSearch.h"
#include "analysis/code/Budgets.h"

using namespace clang;

namespace cuda_tidy {

static const Stmt *lastOf(const Stmt *S) {
  while (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    S = Block->body_back();
  const auto *E = dyn_cast_or_null<Expr>(S);
  return E ? E->IgnoreImplicit() : S;
}

static bool holdsReturn(const Stmt *S) {
  return S && !isa<Expr>(S) &&
         (isa<ReturnStmt>(S) || llvm::any_of(S->children(), holdsReturn));
}

/// Few projects mark their `fatal("...")` as noreturn, so its body is read.
static bool neverReturns(const Stmt *S, unsigned Depth = 0) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee)
    return isa_and_nonnull<CXXThrowExpr>(S);
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  return Callee->isNoReturn() ||
         (Depth < budget::CallerDepth && !(Method && Method->isVirtual()) &&
          neverReturns(lastOf(Callee->getBody()), Depth + 1) &&
          !holdsReturn(Callee->getBody()));
}

bool alwaysLeaves(const Stmt *S) {
  S = lastOf(S);
  return isa_and_nonnull<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(S) ||
         neverReturns(S);
}

std::optional<Guard> guardOfBranch(const Stmt &Outer, const Stmt &Inner) {
  const auto *If = dyn_cast<IfStmt>(&Outer);
  if (!If || !If->getCond() ||
      (&Inner != If->getThen() && &Inner != If->getElse()))
    return std::nullopt;
  return Guard{If->getCond(), &Inner == If->getThen()};
}

bool isPrecondition(const Function &F, const Guard &G) {
  const auto *If = dyn_cast_or_null<IfStmt>(F.parent(G.Condition));
  return If && !G.MustBe && neverReturns(lastOf(If->getThen()));
}

/// Adds the conditions that \p S throws or aborts on, also in the block of a
/// macro. Returns whether what follows it in such a block runs too.
static bool addFailures(const Function &F, const Stmt *S,
                        SmallVectorImpl<const Expr *> &Found) {
  const auto Add = [&](const Stmt *Part) {
    return addFailures(F, Part, Found);
  };
  if (const auto *Once = dyn_cast<DoStmt>(S))
    return Once->getDoLoc().isMacroID() && Add(Once->getBody());
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return llvm::all_of(Block->body(), Add);
  const auto *Exit = dyn_cast<IfStmt>(S);
  // A `break` would leave only the macro's loop.
  if (!Exit || !Exit->getCond() || !isPrecondition(F, {Exit->getCond(), false}))
    return isa<Expr, NullStmt>(S);
  Found.push_back(Exit->getCond());
  return !Exit->getElse();
}

void GuardSearch::readBlock(const Function &F, const CompoundStmt &Block) {
  bool IsFound = false;
  for (const Stmt *S : Block.body()) {
    // A label is another way in.
    if (isa<SwitchCase, LabelStmt>(S))
      IsFound = false;
    if (IsFound) {
      AfterWantedExit.insert({&F, S});
      continue;
    }
    SmallVector<const Expr *, 2> Exits;
    if (const auto *If = dyn_cast<IfStmt>(S);
        If && If->getCond() && alwaysLeaves(If->getThen()))
      Exits.push_back(If->getCond());
    else
      addFailures(F, S, Exits);
    IsFound = llvm::any_of(Exits, [&](const Expr *Condition) {
      return IsWanted(F, {Condition, false});
    });
  }
}

bool GuardSearch::findsBetween(const Function &F, const Stmt &Outer,
                               const Stmt &Inner) {
  if (const std::optional<Guard> G = guardOfBranch(Outer, Inner))
    return IsWanted(F, *G);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Outer))
    return &Inner != Choice->getCond() &&
           IsWanted(F, {Choice->getCond(), &Inner == Choice->getTrueExpr()});
  if (const auto *Logical = dyn_cast<BinaryOperator>(&Outer))
    return Logical->isLogicalOp() && &Inner == Logical->getRHS() &&
           IsWanted(F, {Logical->getLHS(), Logical->getOpcode() == BO_LAnd});
  const auto *Block = dyn_cast<CompoundStmt>(&Outer);
  if (Block && ReadBlocks.insert({&F, Block}).second)
    readBlock(F, *Block);
  return Block && AfterWantedExit.contains({&F, &Inner});
}

bool GuardSearch::finds(const Function &F, const Stmt &S) {
  SmallVector<const Stmt *> Path;
  const Stmt *Outer = &S;
  for (; Outer && !Known.contains({&F, Outer}); Outer = F.parent(Outer))
    Path.push_back(Outer);
  bool IsFound = Known.lookup({&F, Outer});
  for (const Stmt *Inner : llvm::reverse(Path)) {
    IsFound = IsFound || (Outer && findsBetween(F, *Outer, *Inner));
    Known[{&F, Inner}] = IsFound;
    Outer = Inner;
  }
  return IsFound;
}

bool hasGuard(const Function &F, const Stmt &S) {
  return GuardSearch([](const Function &, const Guard &) { return true; })
      .finds(F, S);
}

bool isFlagParameter(const Function &F, const Guard &G) {
  const Expr *E = G.Condition->IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(E))
    E = Not->getSubExpr()->IgnoreParenImpCasts();
  if (const auto *Both = dyn_cast<BinaryOperator>(E);
      Both && Both->isLogicalOp())
    return isFlagParameter(F, {Both->getLHS(), G.MustBe}) ||
           isFlagParameter(F, {Both->getRHS(), G.MustBe});
  if (const auto *Mode = dyn_cast<BinaryOperator>(E);
      Mode && Mode->isEqualityOp() &&
      Mode->getRHS()->isEvaluatable(F.decl().getASTContext()))
    E = Mode->getLHS()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name && isa<ParmVarDecl>(Name->getDecl()) &&
         Name->getType()->isIntegerType();
}

} // namespace cuda_tidy
