#include "analysis/host/EventGraphs.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Nests.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/Interpreter.h"
#include "analysis/value/Launches.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {

/// Holds for `if (n == 0) return;`, where `n` sizes a grid or a copy.
static bool skipsEmptyWork(Unit &U, const Function &F, const Expr &Condition) {
  const auto *Test = dyn_cast<BinaryOperator>(Condition.IgnoreParenImpCasts());
  if (Test && Test->getOpcode() == BO_LOr)
    return skipsEmptyWork(U, F, *Test->getLHS()) &&
           skipsEmptyWork(U, F, *Test->getRHS());
  Values &Known = U.get<Values>();
  if (!Test || (Test->getOpcode() != BO_EQ && Test->getOpcode() != BO_LE) ||
      Known.integer(F, {Test->getRHS(), {}}) != 0)
    return false;
  const Term &Count = Known.term(F, {Test->getLHS(), {}}).uncast();
  const auto GrowsWithIt = [&](const Function &In, const Operand &Size) {
    return findIn(Known.term(In, Size),
                  [&](const Term &T) { return &T == &Count; }) != nullptr;
  };
  return llvm::any_of(U.get<Launches>().all(),
                      [&](const Launch &L) {
                        return &outermostOf(*L.In) == &F &&
                               GrowsWithIt(*L.In, L.Grid.field("x"));
                      }) ||
         llvm::any_of(F.statementsOf<CallExpr>(), [&](const Stmt *S) {
           const ApiFunction *Api = apiOf(*cast<CallExpr>(S), U.toolkit());
           const auto Bytes = Api ? Api->find(Role::Bytes) : std::nullopt;
           return Bytes &&
                  GrowsWithIt(F, {cast<CallExpr>(S)->getArg(*Bytes), {}});
         });
}

EventGraphs::EventGraphs(Unit &U)
    : U(U), Memory(U.context(), U.preprocessor()),
      Choices([this](const Function &F, const Guard &G) {
        return !isPrecondition(F, G) && isChoice(F, *G.Condition) &&
               (G.MustBe || !skipsEmptyWork(this->U, F, *G.Condition));
      }) {}

static bool isHostOnly(const Function &F) {
  return F.runsOnHost() && !F.runsOnDevice();
}

static bool usesCuda(const Function &F) {
  return llvm::any_of(F.statementsOf<CallExpr>(), [](const Stmt *S) {
    return isa<CUDAKernelCallExpr>(S) || libraryOf(cast<Expr>(S)->getType()) ||
           frameworkCalledBy(S) == Framework::Data;
  });
}

/// A kernel counts, as the checks of its launches ask what it does.
bool EventGraphs::reachesCuda(const Function &F) {
  if (!ReachingCuda)
    ReachingCuda = functionsReaching(U, [](const Function &Each) {
      return Each.runsOnHost() && usesCuda(Each);
    });
  return ReachingCuda->contains(&F) || F.decl().hasAttr<CUDAGlobalAttr>();
}

const EventGraph *EventGraphs::of(const Function &F) {
  if (const auto Found = Known.find(&F); Found != Known.end())
    return Found->second.get();
  if (Depth == budget::CallDepth || !F.decl().getBody())
    return nullptr;
  Known[&F] = nullptr;
  ++Depth;
  std::unique_ptr<EventGraph> Result = Interpreter(U, *this, F).run();
  --Depth;
  if (!Result) {
    Failed.insert(&F);
    if (reachesCuda(F))
      noteGap(F, F.isTooDeepForCfg() ? GapCause::Nesting : GapCause::Size);
  }
  return (Known[&F] = std::move(Result)).get();
}

void EventGraphs::noteUnfollowed(const Function &Caller,
                                 const Function &Callee) {
  // One that is too large has a gap of its own.
  if (!Failed.contains(&Callee) && reachesCuda(Callee))
    noteGap(Caller, Known.contains(&Callee) ? GapCause::Recursion
                                            : GapCause::CallDepth);
}

ArrayRef<std::pair<const Function *, const EventGraph *>>
EventGraphs::onHost() {
  if (Host)
    return *Host;
  Host.emplace();
  const auto Functions =
      llvm::make_filter_range(U.code().functions(), isHostOnly);
  if (U.context().getLangOpts().CUDA || llvm::any_of(Functions, usesCuda))
    for (const Function &F : Functions)
      if (const EventGraph *Own = of(F))
        Host->emplace_back(&F, Own);
  return *Host;
}

bool EventGraphs::isChoice(const Function &F, const Expr &Condition) {
  const Expr *E = Condition.IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(E);
      Not && Not->getOpcode() == UO_LNot)
    return isChoice(F, *Not->getSubExpr());
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (Binary && Binary->isLogicalOp())
    return isChoice(F, *Binary->getLHS()) || isChoice(F, *Binary->getRHS());
  bool IsWithNull = true;
  if (Binary && Binary->isEqualityOp()) {
    E = Binary->getLHS();
    IsWithNull = Binary->getRHS()->IgnoreParenCasts()->isNullPointerConstant(
        U.context(), Expr::NPC_ValueDependentIsNotNull);
  }
  // A null stream is one more stream.
  const bool TestsForNull =
      IsWithNull && holdsAddress(E->getType()) && !isStream(E->getType());
  return !TestsForNull && !libraryOf(*E) &&
         !U.get<Values>().integer(F, {&Condition, {}});
}

const Stmt *EventGraphs::branchAround(const Function &F, const Stmt &S) {
  for (const Stmt *Inner = &S, *Outer; (Outer = F.parent(Inner));
       Inner = Outer) {
    if (const std::optional<Guard> G = guardOfBranch(*Outer, *Inner);
        G && isChoice(F, *G->Condition))
      return Inner;
    if (isa_and_nonnull<SwitchStmt>(F.parent(Outer)) &&
        isa<CompoundStmt>(Outer) &&
        // The first type of a dispatch stands for all.
        !(Inner == *Outer->child_begin() && isDispatch(U, F, F.parent(Outer))))
      return Outer;
  }
  return nullptr;
}

bool EventGraphs::isOptional(const Function &F, const Stmt &S) {
  return branchAround(F, S) || Choices.finds(F, S);
}

bool EventGraphs::runTogether(const Function &F, const Stmt &A, const Stmt &B) {
  const Stmt *OfA = branchAround(F, A), *OfB = branchAround(F, B);
  return !OfA || !OfB || F.encloses(OfA, &B) || F.encloses(OfB, &A);
}

} // namespace cuda_tidy
