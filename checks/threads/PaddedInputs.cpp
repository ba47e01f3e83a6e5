#include "threads/PaddedInputs.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/value/HostNumbers.h"
#include "analysis/value/Values.h"

using namespace clang;

namespace cuda_tidy {

Clause PaddedInputs::atCall(const Function &Caller, const CallExpr &Call,
                            unsigned Parameter) {
  const auto [Entry, IsNew] = Padded.try_emplace(&Caller);
  if (IsNew)
    for (const Stmt *S : Caller.statementsOf<CallExpr>()) {
      const auto &Made = *cast<CallExpr>(S);
      const ApiFunction *Api = apiOf(Made, U.toolkit());
      if (!Api || Api->Does != Action::Allocates || !Api->find(Role::Result) ||
          !Api->find(Role::Bytes))
        continue;
      if (isRoundedUp(U,
                      U.get<Values>().term(
                          Caller, {Made.getArg(*Api->find(Role::Bytes)), {}})))
        Entry->second.insert(Made.getArg(*Api->find(Role::Result))
                                 ->IgnoreParenCasts()
                                 ->getReferencedDeclOfCallee());
    }
  const ArrayRef<const Expr *> Arguments = explicitArguments(Call);
  const Decl *Given = Parameter < Arguments.size()
                          ? Arguments[Parameter]
                                ->IgnoreParenCasts()
                                ->getReferencedDeclOfCallee()
                          : nullptr;
  return {"", Given && Entry->second.contains(Given)};
}

SmallVector<unsigned> PaddedInputs::variantsOf(const FunctionDecl &Callee) {
  SmallVector<unsigned> Pointers;
  for (const auto [Index, Parameter] : llvm::enumerate(Callee.parameters()))
    if (Parameter->getType()->isPointerType())
      Pointers.push_back(Index);
  return Pointers;
}

Clause PaddedInputs::isPadded(const Program &Code, const Step &By,
                              const Function &Launcher, const Launch &L) {
  const auto Made = llvm::find_if(
      Code.Accesses, [&](const Access &Each) { return Each.By == &By; });
  const auto *Held = dyn_cast_or_null<ParmVarDecl>(
      Made == Code.Accesses.end() ? nullptr : Made->holder());
  const Expr *Argument = Held ? L.argument(*Held) : nullptr;
  const auto *Input = dyn_cast_or_null<ParmVarDecl>(
      Argument ? Argument->IgnoreParenCasts()->getReferencedDeclOfCallee()
               : nullptr);
  if (!Input || Input->getDeclContext() != &Launcher.decl())
    return {};
  return {"", false, {about(Launcher.decl(), Input->getFunctionScopeIndex())}};
}

} // namespace cuda_tidy
