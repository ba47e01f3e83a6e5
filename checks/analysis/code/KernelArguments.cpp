#include "analysis/code/KernelArguments.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Syntax.h"

using namespace clang;

namespace cuda_tidy {

/// The `void **` argument of a launch by a function, or null.
static const Expr *listOf(const CallExpr &Call) {
  const Framework Does = frameworkCalledBy(&Call);
  const Expr *List =
      Does == Framework::LaunchesByAddress && Call.getNumArgs() == 6
          ? Call.getArg(3)
      : Does == Framework::LaunchesByConfig &&
              Call.getDirectCallee()->isExternC() && Call.getNumArgs() == 3
          ? Call.getArg(2)
          : nullptr;
  return List && List->getType()->isPointerType() &&
                 List->getType()->getPointeeType()->isVoidPointerType()
             ? List
             : nullptr;
}

bool launchesByFunction(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  return Call && (listOf(*Call) ||
                  (frameworkCalledBy(Call) == Framework::LaunchesByConfig &&
                   Call->getNumArgs() >= 2));
}

/// The local array that \p Call is given, and its initializer; or nulls.
static std::pair<const VarDecl *, const InitListExpr *>
arrayOf(const CallExpr &Call) {
  const Expr *List = listOf(Call);
  const auto *Array = dyn_cast_or_null<VarDecl>(
      List ? List->IgnoreParenCasts()->getReferencedDeclOfCallee() : nullptr);
  return {Array, Array && Array->hasLocalStorage()
                     ? dyn_cast_or_null<InitListExpr>(Array->getInit())
                     : nullptr};
}

/// The objects whose addresses start that array, if only launches use it.
static SmallVector<const Expr *> objectsListedFor(const Function &F,
                                                  const CallExpr &Call) {
  const auto [Array, Start] = arrayOf(Call);
  const auto MayChangeIt = [&, Array = Array](const Stmt *Name) {
    if (cast<DeclRefExpr>(Name)->getDecl() != Array)
      return false;
    const Stmt *User = F.parent(Name);
    while (isa_and_nonnull<CastExpr, ParenExpr>(User))
      User = F.parent(User);
    return !launchesByFunction(User);
  };
  if (!Start || !F.position(Start) ||
      llvm::any_of(F.statementsOf<DeclRefExpr>(), MayChangeIt))
    return {};
  SmallVector<const Expr *> All;
  for (const Expr *Item : Start->inits())
    if (!All.emplace_back(addressedBy(*Item)))
      return {};
  return All;
}

SmallVector<const Expr *> kernelArgumentsOf(const Function &F,
                                            const CallExpr &Call) {
  if (isa<CUDAKernelCallExpr>(Call))
    return SmallVector<const Expr *>(Call.arguments());
  if (!launchesByFunction(&Call))
    return {};
  return listOf(Call)
             ? objectsListedFor(F, Call)
             : SmallVector<const Expr *>(llvm::drop_begin(Call.arguments(), 2));
}

SmallVector<const CallExpr *, 1> launchesCopying(const Function &F,
                                                 const Expr &Object) {
  const Stmt *User = F.parent(&Object);
  if (launchesByFunction(User) &&
      llvm::is_contained(kernelArgumentsOf(F, *cast<CallExpr>(User)), &Object))
    return {cast<CallExpr>(User)};
  while (isa_and_nonnull<UnaryOperator, CastExpr, ParenExpr>(User))
    User = F.parent(User);
  SmallVector<const CallExpr *, 1> Found;
  if (isa_and_nonnull<InitListExpr>(User))
    for (const Stmt *S : F.statementsOf<CallExpr>())
      if (const auto *Call = cast<CallExpr>(S);
          arrayOf(*Call).second == User &&
          llvm::is_contained(kernelArgumentsOf(F, *Call), &Object))
        Found.push_back(Call);
  return Found;
}

} // namespace cuda_tidy
