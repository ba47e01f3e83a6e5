#include "analysis/tensors/Operations.h"
#include "analysis/code/Budgets.h"
#include "analysis/tensors/Tensors.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_tidy {

/// The tensor that says where \p Call computes, or null if it does not.
static const Expr *computedBy(const CallExpr &Call) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
  if (frameworkCalledBy(&Call) == Framework::Updates ||
      (Operator && Operator->isAssignmentOp() &&
       Operator->getOperator() != OO_Equal && isTensor(Operator->getType())))
    return objectOf(Call);
  return frameworkCalledBy(&Call) == Framework::Computes ? &Call : nullptr;
}

ArrayRef<const Stmt *> Operations::callsIn(const Function &F) {
  const auto [Entry, IsNew] = Known.try_emplace(&F);
  if (!IsNew)
    return Entry->second;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  std::vector<const Stmt *> Found;
  for (const Stmt *S : F.statementsOf<CallExpr>()) {
    const Use Call{&F, cast<Expr>(S)},
        Result{&F, computedBy(*cast<CallExpr>(S))};
    const Function *Helper =
        U.code().find(cast<CallExpr>(S)->getDirectCallee());
    if (Helper ? Depth < budget::CallDepth && runIn(*Helper, nullptr)
               : Result.At &&
                     U.get<Tensors>().spaceOf(Result, Call) != Space::Pageable)
      Found.push_back(S);
  }
  return Entry->second = std::move(Found);
}

bool Operations::runIn(const Function &F, const Expr *After) {
  const auto MayLeaveBefore = [&](const Stmt *S) {
    return llvm::any_of(F.statementsOf<ReturnStmt>(), [&](const Stmt *Exit) {
      return (!After || F.position(Exit) > F.position(After)) &&
             F.position(Exit) < F.position(S) && !F.encloses(Exit, S);
    });
  };
  return U.get<Tensors>().isExtension() &&
         llvm::any_of(callsIn(F), [&](const Stmt *S) {
           return (!After || (F.position(S) > F.position(After) &&
                              !F.encloses(After, S))) &&
                  !MayLeaveBefore(S) &&
                  U.get<Nests>().covers(
                      {&F, S}, {&F, After ? After : F.decl().getBody()});
         });
}

} // namespace cuda_tidy
