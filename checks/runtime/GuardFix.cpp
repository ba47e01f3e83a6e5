#include "runtime/GuardFix.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/tensors/Tensors.h"
#include "fix/InsertionPoint.h"
#include "fix/Scopes.h"
#include "fix/TorchIdioms.h"

using namespace clang;

namespace cuda_tidy {

/// Whether \p F uses a stream that is neither the default nor the current one.
static bool usesOutsideStream(Unit &U, const Function &F) {
  for (const auto [In, At] : U.get<Nests>().all<CallExpr>(F))
    for (const Expr *Argument : cast<CallExpr>(At)->arguments())
      if (namesStream(*Argument, U.context()) &&
          frameworkCalledBy(U.get<Tensors>().streamBehind({In, Argument})) !=
              Framework::CurrentStream)
        return true;
  return false;
}

Fix addGuard(Unit &U, const Function &F, const ParmVarDecl &Tensor) {
  constexpr StringRef Name = "device_guard";
  const auto *Body = dyn_cast<CompoundStmt>(F.decl().getBody());
  if (!Body || Body->body_empty() || Tensor.getDeclContext() != &F.decl())
    return {};
  Fix Edits;
  const Stmt &First = *Body->body_front();
  if (usesOutsideStream(U, F))
    Edits.decline("the function names a stream that may be of another device");
  const QualType Type = Tensor.getType().getNonReferenceType();
  if (Type->getAs<SubstTemplateTypeParmType>())
    Edits.decline("another instantiation may take no tensor");
  if (const RecordDecl *Class = Type->getAsRecordDecl();
      !Class || Class->getQualifiedNameAsString() != TorchTensor.Name)
    Edits.decline("PyTorch's guard takes only an '" + TorchTensor.Name + "'");
  if (U.edits().text(F.decl().getSourceRange()).contains(Name) ||
      scopeOf(U, F, First, Name) != Scope::Undeclared ||
      macroAt(U, Name, First.getBeginLoc()))
    Edits.decline("the function already has a '" + Name + "'");
  requireIdiom(U, F, First, TorchDeviceOf, Edits);
  addAfter(U, Edits, Body->getLBracLoc(), First.getBeginLoc(),
           "const " + TorchGuard.Name + " " + Name + "(" + TorchDeviceOf.Name +
               "(" + Tensor.getName() + "));");
  return Edits;
}

} // namespace cuda_tidy
