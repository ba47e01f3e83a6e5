#include "analysis/code/Callers.h"
#include "analysis/code/Syntax.h"

using namespace clang;

namespace cuda_tidy {

bool isExported(Unit &U, const Function &F) {
  const GVALinkage Linkage = U.context().GetGVALinkageForFunction(&F.decl());
  return (Linkage == GVA_StrongExternal || Linkage == GVA_StrongODR) &&
         (U.context().getLangOpts().GPURelocatableDeviceCode ||
          U.preprocessor().isMacroDefined("__CUDACC_RDC__"));
}

bool isCalledByDeclaration(const Function &F) {
  const FunctionDecl &Decl = F.decl();
  return Decl.isExternallyVisible() && !Decl.isInlined() && !F.enclosing() &&
         (Decl.getPreviousDecl() ||
          Decl.getTemplateSpecializationKind() ==
              TSK_ExplicitInstantiationDefinition ||
          Decl.getASTContext().getSourceManager().isInMainFile(
              Decl.getBody()->getBeginLoc()));
}

const CallExpr *callAt(const Use &Place) {
  const Stmt *S = Place.In->parent(Place.At);
  while (isa_and_nonnull<ImplicitCastExpr, ParenExpr>(S))
    S = Place.In->parent(S);
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  return Call && Call->getCallee()->IgnoreParenImpCasts() == Place.At ? Call
                                                                      : nullptr;
}

SmallVector<Use> argumentsFor(const Function &F, const ParmVarDecl &Parameter) {
  SmallVector<Use> Given;
  const unsigned Index = Parameter.getFunctionScopeIndex();
  if (Parameter.getDeclContext() != &F.decl())
    return Given;
  for (const Use &Place : F.uses()) {
    ArrayRef<const Expr *> Arguments;
    if (const auto *New = dyn_cast<CXXConstructExpr>(Place.At))
      Arguments = {New->getArgs(), New->getNumArgs()};
    else if (const CallExpr *Call = callAt(Place))
      Arguments = explicitArguments(*Call);
    if (Index < Arguments.size())
      Given.push_back({Place.In, Arguments[Index]});
  }
  return Given;
}

} // namespace cuda_tidy
