#include "threads/PaddedInputs.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/value/Values.h"

using namespace clang;

namespace cuda_tidy {

/// Holds for a size with `(n + 255) / 256` or `(n + 255) & ~255` in it.
static bool isRoundedUp(const Term &Size) {
  return findIn(Size, [](const Term &T) {
    return (T.Kind == Op::Divide || T.Kind == Op::And) &&
           llvm::is_contained({Op::Add, Op::Subtract},
                              T.Operands[0]->uncast().Kind);
  });
}

Clause PaddedInputs::atCall(const Function &Caller, const CallExpr &Call,
                            unsigned) {
  const auto [Entry, IsNew] = Padded.try_emplace(&Caller);
  if (IsNew)
    for (const Stmt *S : Caller.statementsOf<CallExpr>()) {
      const auto &Made = *cast<CallExpr>(S);
      const ApiFunction *Api = apiOf(Made, U.toolkit());
      if (!Api || Api->Does != Action::Allocates || !Api->find(Role::Result) ||
          !Api->find(Role::Bytes))
        continue;
      if (isRoundedUp(U.get<Values>().term(
              Caller, {Made.getArg(*Api->find(Role::Bytes)), {}})))
        Entry->second.insert(Made.getArg(*Api->find(Role::Result))
                                 ->IgnoreParenCasts()
                                 ->getReferencedDeclOfCallee());
    }
  return {"", llvm::any_of(Call.arguments(), [&, &Known = Entry->second](
                                                 const Expr *Argument) {
            const Decl *Given =
                Argument->IgnoreParenCasts()->getReferencedDeclOfCallee();
            return Given && Known.contains(Given);
          })};
}

SmallVector<unsigned> PaddedInputs::variantsOf(const FunctionDecl &Callee) {
  return SmallVector<unsigned>(
      llvm::any_of(Callee.parameters(),
                   [](const ParmVarDecl *Parameter) {
                     return Parameter->getType()->isPointerType();
                   }),
      0);
}

} // namespace cuda_tidy
