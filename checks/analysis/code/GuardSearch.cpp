#include "analysis/code/GuardSearch.h"

using namespace clang;

namespace cuda_tidy {

bool alwaysLeaves(const Stmt *S) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    return alwaysLeaves(Block->body_back());
  if (const auto *E = dyn_cast_or_null<Expr>(S))
    S = E->IgnoreImplicit();
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  return isa_and_nonnull<ReturnStmt, CXXThrowExpr, BreakStmt, ContinueStmt,
                         GotoStmt>(S) ||
         (Call && Call->getDirectCallee() &&
          Call->getDirectCallee()->isNoReturn());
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
  const Stmt *Last = If && !G.MustBe ? If->getThen() : nullptr;
  while (const auto *Block = dyn_cast_or_null<CompoundStmt>(Last))
    Last = Block->body_back();
  return isa_and_nonnull<Expr>(Last) && alwaysLeaves(Last);
}

/// `do { S } while (0)` only makes one statement of a macro.
static const Stmt *withoutWrapping(const Stmt *S) {
  if (const auto *Once = dyn_cast<DoStmt>(S))
    return Once->getDoLoc().isMacroID() ? withoutWrapping(Once->getBody()) : S;
  const auto *Block = dyn_cast<CompoundStmt>(S);
  return Block && !Block->body_empty() &&
                 llvm::all_of(llvm::drop_begin(Block->body()),
                              llvm::IsaPred<NullStmt>)
             ? withoutWrapping(Block->body_front())
             : S;
}

void GuardSearch::readBlock(const Function &F, const CompoundStmt &Block) {
  bool IsFound = false;
  for (const Stmt *S : Block.body()) {
    // A label is another way in.
    if (isa<SwitchCase, LabelStmt>(S))
      IsFound = false;
    if (IsFound)
      AfterWantedExit.insert({&F, S});
    else if (const auto *Exit = dyn_cast<IfStmt>(withoutWrapping(S)))
      // A `break` would leave only the wrapping.
      IsFound = Exit->getCond() &&
                (Exit == S ? alwaysLeaves(Exit->getThen())
                           : isPrecondition(F, {Exit->getCond(), false})) &&
                IsWanted(F, {Exit->getCond(), false});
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

} // namespace cuda_tidy
