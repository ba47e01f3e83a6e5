#include "runtime/RunsOnce.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/code/GuardSearch.h"
#include "analysis/code/Syntax.h"

using namespace clang;

namespace cuda_tidy {

RunsOnce::RunsOnce(Unit &U)
    : CallerQuestion(U, "once"),
      HasMain(llvm::any_of(U.code().functions(), [](const Function &F) {
        return F.decl().isMain();
      })) {}

RunsOnce::Runs RunsOnce::runsOf(const Function &F, unsigned Depth) {
  // A recursive call adds nothing.
  if (const auto [Entry, IsNew] = Judged.try_emplace(&F, Once); !IsNew)
    return Entry->second;
  Runs Most = !HasMain && isCalledByDeclaration(F) ? AsOthersCall : Once;
  for (const Use &By : F.uses())
    if (Depth < budget::CallDepth)
      Most = std::max(
          Most, isInLoop(*By.In, By.At) ? InLoop : runsOf(*By.In, Depth + 1));
  return Judged[&F] = Most;
}

Clause RunsOnce::at(Site Place) {
  const Runs Own = isInLoop(*Place.In, Place.At) ? InLoop : runsOf(*Place.In);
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
