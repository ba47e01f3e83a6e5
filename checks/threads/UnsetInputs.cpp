#include "threads/UnsetInputs.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/host/LastError.h"
#include "analysis/tensors/Shapes.h"
#include "threads/Uninitialized.h"

using namespace clang;

namespace cuda_tidy {

static bool callsUsersFunction(Unit &U, const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && !isa<CXXMethodDecl>(Callee) && !isOfTorch(*Callee) &&
         !isa<CUDAKernelCallExpr, CXXOperatorCallExpr>(Call) &&
         U.toolkit().isUserCode(Callee->getLocation());
}

/// Where \p Argument names a variable that it is, or whose data it takes.
static const DeclRefExpr *nameIn(const Expr &Argument) {
  const Expr *Plain = plainTensor(*Argument.IgnoreParenCasts());
  return givesData(frameworkCalledBy(Plain)) &&
                 operandOf(*cast<CallExpr>(Plain))
             ? DataUse{nullptr, cast<CallExpr>(Plain)}.name()
             : dyn_cast<DeclRefExpr>(Plain);
}

/// The first use of \p Given, or of a local variable that it was put in first.
static std::optional<Use> firstUseOf(Unit &U, const Function &F,
                                     const ParmVarDecl &Given) {
  const std::optional<Use> First = firstUseOfElements(U, F, &Given);
  const auto *Locals =
      First ? dyn_cast_or_null<DeclStmt>(First->In->statementAround(First->At))
            : nullptr;
  const auto *Copy = Locals && Locals->isSingleDecl()
                         ? dyn_cast<VarDecl>(Locals->getSingleDecl())
                         : nullptr;
  return Copy && Copy->getInit() && nameIn(*Copy->getInit()) == First->At
             ? firstUseOfElements(U, F, {&Given, Copy}, First->At)
             : First;
}

std::vector<UnsetInputs::Doubt> UnsetInputs::doubtsIn(const Function &F) {
  std::vector<Doubt> Found;
  for (const Stmt *S : F.statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    if (!callsUsersFunction(U, Call) || U.get<Values>().isDead(F, Call))
      continue;
    for (const auto [Index, Argument] : llvm::enumerate(Call.arguments())) {
      const DeclRefExpr *Name = nameIn(*Argument);
      const CallExpr *Made = Name ? unsetMakerOf(U, {&F, Name}, Call) : nullptr;
      if (!Made)
        continue;
      if (const Clause Unless{
              "", false, {about(*Call.getDirectCallee(), Index)}};
          !holds(Unless))
        Found.push_back({Argument, variableIn(*Name), Made, Unless});
    }
  }
  return Found;
}

std::vector<Clause> UnsetInputs::clausesOf(const Function &F, unsigned Index) {
  const std::optional<Use> First =
      Index < F.decl().getNumParams() && !F.hasErrors()
          ? firstUseOf(U, F, *F.decl().getParamDecl(Index))
          : std::nullopt;
  // Under a choice, the kernel that only adds may be for later rounds.
  if (!First || U.get<EventGraphs>().branchAround(*First->In, *First->At) ||
      U.get<EventGraphs>().branchAround(F, *U.get<Nests>().lift(*First, F)) ||
      isNamedInOtherBuilds(U, F, F.decl().getBody()->getBeginLoc(),
                           F.decl().getParamDecl(Index)->getName()))
    return {{"", true}};
  for (const Stmt *S : First->In->statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    const auto Given = llvm::find_if(Call.arguments(), [&](const Expr *E) {
      return nameIn(*E) == First->At;
    });
    if (Given == Call.arg_end())
      continue;
    const unsigned At = Given - Call.arg_begin();
    if (callsUsersFunction(U, Call))
      return {{"", false, {about(*Call.getDirectCallee(), At)}}};
    const Function *Kernel = isa<CUDAKernelCallExpr>(Call)
                                 ? U.code().find(Call.getDirectCallee())
                                 : nullptr;
    if (const Program *Code = Kernel && At < Kernel->decl().getNumParams()
                                  ? U.get<Programs>().of(*Kernel)
                                  : nullptr)
      return {{"", !accumulationInto(*Code, *Kernel->decl().getParamDecl(At))}};
  }
  return {{"", true}};
}

void UnsetInputs::tellOtherFiles() {
  for (const Function &F : U.code().functions())
    for (const auto [Index, Parameter] : llvm::enumerate(F.decl().parameters()))
      if (Others.exists() && F.runsOnHost() && isCalledByDeclaration(F) &&
          (isTensor(Parameter->getType()) ||
           Parameter->getType()->isPointerType()))
        about(F.decl(), Index);
  definePending();
}

} // namespace cuda_tidy
