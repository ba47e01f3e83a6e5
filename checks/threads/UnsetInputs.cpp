#include "threads/UnsetInputs.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/host/LastError.h"
#include "analysis/tensors/Shapes.h"
#include "threads/Uninitialized.h"

using namespace clang;

namespace cuda_tidy {

/// Where \p Argument names a variable that it is, or whose data it takes.
static const DeclRefExpr *nameIn(const Function &F, const Expr &Argument) {
  const Expr *Plain = plainTensor(withoutOffset(Argument));
  return givesData(frameworkCalledBy(Plain)) &&
                 operandOf(*cast<CallExpr>(Plain))
             ? DataUse{&F, cast<CallExpr>(Plain)}.name()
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
  return Copy && Copy->getInit() &&
                 nameIn(*First->In, *Copy->getInit()) == First->At
             ? firstUseOfElements(U, F, {&Given, Copy}, First->At)
             : First;
}

std::vector<UnsetInputs::Doubt> UnsetInputs::doubtsIn(const Function &F) {
  std::vector<Doubt> Found;
  for (const Stmt *S : F.statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    if (!callsUsersFunction(Call) || U.get<Values>().isDead(F, Call))
      continue;
    for (const auto [Index, Argument] :
         llvm::enumerate(explicitArguments(Call))) {
      const DeclRefExpr *Name = nameIn(F, *Argument);
      const CallExpr *Made =
          Name ? freshMakerOf(U, {&F, Name}, endOfEarlierCode(U, {&F, &Call}),
                              createsUnset)
               : nullptr;
      if (!Made || isPlaceholder({&F, Name}))
        continue;
      if (const Clause Unless = ofCallee(Call, Index); !holds(Unless))
        Found.push_back({Argument, variableIn(*Name), Made, Unless});
    }
  }
  return Found;
}

/// That the call which \p Name is an argument of may take unset memory.
Clause UnsetInputs::atUse(const Use &Name) {
  for (const Stmt *S = Name.At; isa_and_nonnull<Expr>(S);
       S = Name.In->parent(S)) {
    const auto *Call = dyn_cast<CallExpr>(S);
    for (const auto [At, Argument] : llvm::enumerate(
             Call ? explicitArguments(*Call) : ArrayRef<const Expr *>())) {
      if (nameIn(*Name.In, *Argument) != Name.At)
        continue;
      if (callsUsersFunction(*Call))
        return ofCallee(*Call, At);
      const Function *Kernel = isa<CUDAKernelCallExpr>(Call)
                                   ? U.code().find(Call->getDirectCallee())
                                   : nullptr;
      if (const Program *Code = Kernel && At < Kernel->decl().getNumParams()
                                    ? U.get<Programs>().of(*Kernel)
                                    : nullptr)
        return {"", !accumulationInto(*Code, *Kernel->decl().getParamDecl(At))};
    }
  }
  return {"", true};
}

std::vector<Clause>
UnsetInputs::clausesFor(const Function &F, const ParmVarDecl &Given, unsigned) {
  const std::optional<Use> First = firstUseOf(U, F, Given);
  if (!First || isNamedInOtherBuilds(U, F, F.decl().getBody()->getBeginLoc(),
                                     Given.getName()))
    return {{"", true}};
  if (alwaysRuns(*First))
    return {atUse(*First)};
  // Under a choice, the kernel that only adds may be for later rounds, unless
  // the other choices only add too.
  Clause Any;
  unsigned Count = 0;
  for (std::optional<Use> Name = firstUseOfElements(U, F, &Given); Name;
       Name = firstUseOfElements(U, F, &Given, Name->At), ++Count) {
    const Clause Own = atUse(*Name);
    if (holds(Own))
      return {Own};
    llvm::append_range(Any.AnyOf, Own.AnyOf);
  }
  return {Count > 1 ? Any : Clause{"", true}};
}

} // namespace cuda_tidy
