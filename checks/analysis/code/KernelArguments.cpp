#include "analysis/code/KernelArguments.h"
#include "analysis/code/FrameworkNames.h"

using namespace clang;

namespace cuda_tidy {

static bool launchesByFunction(const Stmt *S) {
  return llvm::is_contained(
      {Framework::LaunchesByAddress, Framework::LaunchesByConfig},
      frameworkCalledBy(S));
}

/// The objects whose addresses start the local array \p List, if only launches
/// use that.
static SmallVector<const Expr *> objectsIn(const Function &F,
                                           const Expr &List) {
  const auto *Array = dyn_cast_or_null<VarDecl>(
      List.IgnoreParenCasts()->getReferencedDeclOfCallee());
  const auto *Start =
      Array ? dyn_cast_or_null<InitListExpr>(Array->getInit()) : nullptr;
  const auto MayChangeIt = [&](const Stmt *Name) {
    const Stmt *User = F.parent(Name);
    while (isa_and_nonnull<CastExpr, ParenExpr>(User))
      User = F.parent(User);
    return cast<DeclRefExpr>(Name)->getDecl() == Array &&
           !launchesByFunction(User);
  };
  if (!Start || !Array->hasLocalStorage() || !F.position(Start) ||
      llvm::any_of(F.statementsOf<DeclRefExpr>(), MayChangeIt))
    return {};
  SmallVector<const Expr *> All;
  for (const Expr *Item : Start->inits()) {
    const auto *Address = dyn_cast<UnaryOperator>(Item->IgnoreParenCasts());
    if (!Address || Address->getOpcode() != UO_AddrOf)
      return {};
    All.push_back(Address->getSubExpr()->IgnoreParens());
  }
  return All;
}

SmallVector<const Expr *> kernelArgumentsOf(const Function &F,
                                            const CallExpr &Call) {
  if (isa<CUDAKernelCallExpr>(Call))
    return SmallVector<const Expr *>(Call.arguments());
  if (!launchesByFunction(&Call))
    return {};
  if (frameworkCalledBy(&Call) == Framework::LaunchesByAddress)
    return objectsIn(F, *Call.getArg(3));
  // The template takes the arguments themselves, and its form for C a list.
  return Call.getDirectCallee()->isExternC()
             ? objectsIn(F, *Call.getArg(2))
             : SmallVector<const Expr *>(llvm::drop_begin(Call.arguments(), 2));
}

} // namespace cuda_tidy
