#include "analysis/code/Nests.h"

using namespace clang;

namespace cuda_tidy {

Nests::Nests(Unit &U) : U(U) {
  llvm::DenseMap<const DeclContext *, Use> ByClass;
  for (const Function &F : U.code().functions())
    for (const Stmt *S : F.statementsOf<LambdaExpr>())
      ByClass[cast<LambdaExpr>(S)->getLambdaClass()] = {&F, cast<Expr>(S)};
  for (const Function &F : U.code().functions())
    if (const Use Place = ByClass.lookup(F.decl().getParent()); Place.In) {
      Lambdas[&F] = Place;
      Inner[Place.In].push_back(&F);
    }
}

SmallVector<const Function *> Nests::membersOf(const Function &F) const {
  SmallVector<const Function *> All{&F};
  for (size_t At = 0; At < All.size(); ++At)
    if (const auto Found = Inner.find(All[At]); Found != Inner.end())
      llvm::append_range(All, Found->second);
  return All;
}

const Stmt *Nests::lift(Site Inner, const Function &Outer) const {
  while (Inner.In && Inner.In != &Outer)
    Inner = placeOf(*Inner.In);
  return Inner.At;
}

std::pair<Site, Site> Nests::meet(Site A, Site B) const {
  while (A.In && !lift(B, *A.In))
    A = placeOf(*A.In);
  return {A, {A.In, A.In ? lift(B, *A.In) : nullptr}};
}

bool Nests::precedes(Site A, Site B) const {
  const auto [First, Second] = meet(A, B);
  // An operand runs before the expression around it.
  return First.In && !First.In->encloses(First.At, Second.At) &&
         (First.In->position(First.At) < First.In->position(Second.At) ||
          First.In->encloses(Second.At, First.At));
}

/// Whether \p Outer may run without its part \p Inner.
static bool maySkip(const Stmt &Outer, const Stmt &Inner) {
  if (const auto *If = dyn_cast<IfStmt>(&Outer))
    return !If->isConstexpr() &&
           (&Inner == If->getThen() || &Inner == If->getElse());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Outer))
    return &Inner != Choice->getCond();
  return isa<ForStmt, WhileStmt, CXXForRangeStmt, SwitchStmt>(Outer);
}

bool Nests::covers(Site A, Site B) const {
  for (; A.In; A = placeOf(*A.In)) {
    const Stmt *Other = lift(B, *A.In);
    for (const Stmt *Part = A.At, *Outer;
         !A.In->encloses(Part, Other) && (Outer = A.In->parent(Part));
         Part = Outer)
      if (maySkip(*Outer, *Part) && !isDispatch(U, *A.In, Outer))
        return false;
    if (Other)
      return true;
  }
  return false;
}

const Function &outermostOf(const Function &F) {
  const Function *Outer = &F;
  while (Outer->enclosing())
    Outer = Outer->enclosing();
  return *Outer;
}

bool isDispatch(Unit &U, const Function &F, const Stmt *S) {
  return isa_and_nonnull<SwitchStmt>(S) && F.enclosing() &&
         !U.toolkit().isUserCode(U.sources().getSpellingLoc(S->getBeginLoc()));
}

} // namespace cuda_tidy
