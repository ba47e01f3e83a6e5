#include "precision/ColdCode.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/Values.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {

/// Holds for `threadIdx.x == 0`, and for `i == 0` with an index in the grid.
static bool picksOneThread(Unit &U, const Function &F, const Guard &G) {
  const auto *Test = dyn_cast<BinaryOperator>(G.Condition->IgnoreParenCasts());
  if (!Test || Test->getOpcode() != (G.MustBe ? BO_EQ : BO_NE))
    return false;
  Values &Known = U.get<Values>();
  const Term &Index = Known.term(F, {Test->getLHS(), {}}).uncast();
  return Known.integer(F, {Test->getRHS(), {}}) &&
         (Index.Kind == Op::ThreadIndex ? Index.Value == 0
                                        : axisOfGridIndex(Index) == 0U);
}

/// Whether \p Loop may run for more than a handful of rounds.
static bool mayBeLong(Unit &U, const Function &F, const ForStmt &Loop) {
  constexpr int64_t Handful = 16;
  const auto *Test = dyn_cast_or_null<BinaryOperator>(Loop.getCond());
  return Test && (Test->getOpcode() == BO_LT || Test->getOpcode() == BO_LE) &&
         U.get<Values>().integer(F, {Test->getRHS(), {}}).value_or(INT64_MAX) >
             Handful;
}

bool isCold(Unit &U, const Function &F, const Stmt &S) {
  if (!F.decl().hasAttr<CUDAGlobalAttr>() || isInLoop(F, &S))
    return false;
  return GuardSearch([&](const Function &In, const Guard &G) {
           return picksOneThread(U, In, G);
         }).finds(F, S) ||
         llvm::any_of(F.statementsOf<ForStmt>(), [&](const Stmt *Loop) {
           return mayBeLong(U, F, *cast<ForStmt>(Loop));
         });
}

} // namespace cuda_tidy
