#include "runtime/KernelAccess.h"

using namespace clang;

namespace cuda_tidy {

static bool isFlagParameter(const Function &, const Guard &G) {
  const Expr *E = G.Condition->IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(E))
    E = Not->getSubExpr()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name && isa<ParmVarDecl>(Name->getDecl()) &&
         Name->getType()->isIntegerType();
}

KernelAccess::KernelAccess(Unit &U) : U(U), Flags(isFlagParameter) {}

const Expr *KernelAccess::find(const Event &Launch, const MemoryUse &Argument,
                               bool MustWrite) {
  const Function *Body = U.code().find(Launch.call().getDirectCallee());
  const EventGraph *Own = Body ? U.get<EventGraphs>().of(*Body) : nullptr;
  if (!Own || Argument.Parameter >= Body->decl().getNumParams())
    return nullptr;
  for (const Event &E : Own->events()) {
    if (E.What != Event::Access || (MustWrite && !E.Uses.front().MayWrite))
      continue;
    const Region &Base = *E.Uses.front().Where.Base;
    if (Base.What == Region::Given && Base.Offset == Argument.Offset &&
        Base.Parent->What == Region::Variable &&
        Base.Parent->Decl == Body->decl().getParamDecl(Argument.Parameter) &&
        !U.get<Values>().isDead(*Body, *E.At) && !Flags.finds(*Body, *E.At))
      return E.source().At;
  }
  return nullptr;
}

bool KernelAccess::writes(const Event &E, const MemoryUse &Use) {
  return Use.MayWrite && (E.What != Event::Launch ||
                          !U.code().find(E.call().getDirectCallee()) ||
                          find(E, Use, /*MustWrite=*/true));
}

} // namespace cuda_tidy
