#include "runtime/ForeignCallers.h"
#include "analysis/builds/FixConditions.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/Values.h"
#include "runtime/TestedResults.h"

using namespace clang;

namespace cuda_tidy {

std::string testedPointerTopic(const FunctionDecl &Callee) {
  return "tested " + Callee.getQualifiedNameAsString();
}

std::string zeroArgumentTopic(const FunctionDecl &Callee, unsigned Index) {
  return "zero " + std::to_string(Index) + " " +
         Callee.getQualifiedNameAsString();
}

ObjectionsAsCaller::ObjectionsAsCaller(Unit &U) {
  auto &Objections = U.get<FixConditions>().Objections;
  for (const Function &F : U.code().functions())
    for (const Stmt *S : F.statementsOf<CallExpr>()) {
      const auto &Call = *cast<CallExpr>(S);
      const FunctionDecl *Callee = Call.getDirectCallee();
      if (!F.runsOnHost() || !Callee || Callee->isDefined() ||
          Callee->getBuiltinID() || isa<CUDAKernelCallExpr>(Call) ||
          !U.toolkit().isUserCode(Callee->getLocation()))
        continue;
      if (isPointerTested(U, F, Call))
        Objections.emplace(testedPointerTopic(*Callee),
                           "a caller in another file tests the pointer");
      for (const auto [Index, Argument] :
           llvm::enumerate(explicitArguments(Call)))
        if (Argument->getType()->isIntegerType() &&
            U.get<Values>().integer(F, {Argument, {}}) == 0)
          Objections.emplace(zeroArgumentTopic(*Callee, Index),
                             "a caller in another file asks for an empty grid, "
                             "which would then be an error");
    }
}

} // namespace cuda_tidy
