#include "runtime/RunsOnce.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/code/GuardSearch.h"
#include "analysis/code/Syntax.h"

using namespace clang;

namespace cuda_tidy {

/// Whether \p By makes a callback of a function, or gives a lambda to an
/// algorithm of the standard library.
static bool isHandedOn(const Use &By) {
  if (!isa<LambdaExpr>(By.At))
    return isa<DeclRefExpr>(By.At) && !callAt(By);
  const Stmt *User = By.In->parent(By.At);
  while (isa_and_nonnull<Expr>(User) && !isa<CallExpr>(User))
    User = By.In->parent(User);
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  return Call && Call->getNumArgs() > 2 && Call->getDirectCallee() &&
         Call->getDirectCallee()->isInStdNamespace();
}

RunsOnce::RunsOnce(Unit &U)
    : CallerQuestion(U, "once"),
      HasMain(llvm::any_of(U.code().functions(), [](const Function &F) {
        return F.decl().isMain();
      })) {}

RunsOnce::Runs RunsOnce::runsOf(const Function &F, unsigned Depth) {
  // It is met again only if it is recursive.
  if (const auto [Entry, IsNew] = Judged.try_emplace(&F, Again); !IsNew)
    return Entry->second;
  const auto *Method = dyn_cast<CXXMethodDecl>(&F.decl());
  const bool IsOffered = !HasMain && isCalledByDeclaration(F);
  // No file need show the callers of these.
  if ((Method && Method->isVirtual()) || (IsOffered && F.decl().isExternC()))
    return Again;
  Runs Most = IsOffered ? AsOthersCall : Once;
  for (const Use &By : F.uses())
    if (Depth < budget::CallDepth)
      Most = std::max(Most, isInLoop(*By.In, By.At) || isHandedOn(By)
                                ? Again
                                : runsOf(*By.In, Depth + 1));
  return Judged[&F] = Most;
}

Clause RunsOnce::at(Site Place) {
  const Runs Own = isInLoop(*Place.In, Place.At) ? Again : runsOf(*Place.In);
  return Own == AsOthersCall
             ? Clause{"", false, {about(outermostOf(*Place.In).decl())}}
             : Clause{"", Own == Once};
}

bool isUnderStaticFlag(const Function &F, const Stmt &S) {
  return GuardSearch([](const Function &, const Guard &G) {
           bool NamesStatic = false;
           walk(G.Condition, [&](const Stmt &Part) {
             const auto *Name = dyn_cast<DeclRefExpr>(&Part);
             const auto *Variable =
                 Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
             NamesStatic |= Variable && Variable->isStaticLocal();
             return true;
           });
           return NamesStatic;
         })
      .finds(F, S);
}

} // namespace cuda_tidy
