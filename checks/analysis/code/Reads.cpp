#include "analysis/code/Reads.h"

using namespace clang;

namespace cuda_tidy {

bool isOnlyRead(const Function &F, const Expr &Place) {
  for (const Expr *Part = &Place; !Part->getType().isConstQualified();) {
    const Stmt *User = F.parent(Part);
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User);
    if (Cast && Cast->getCastKind() == CK_LValueToRValue)
      return true;
    if (Cast && Cast->getCastKind() == CK_ArrayToPointerDecay)
      User = dyn_cast_or_null<ArraySubscriptExpr>(F.parent(Cast));
    else if (!Cast &&
             !isa_and_nonnull<ParenExpr, MemberExpr, ConditionalOperator>(User))
      return false;
    Part = cast_or_null<Expr>(User);
    if (!Part || !Part->isGLValue())
      return false;
  }
  return true;
}

const CXXMemberCallExpr *methodCallOn(const Function &F, const Stmt &Object) {
  const Stmt *User = F.parent(&Object);
  while (isa_and_nonnull<ImplicitCastExpr, MemberExpr>(User))
    User = F.parent(User);
  return dyn_cast_or_null<CXXMemberCallExpr>(User);
}

} // namespace cuda_tidy
