#include "analysis/code/Callers.h"
#include "analysis/code/Syntax.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace cuda_tidy {

namespace {

struct NamedOutsideBodies : ConstDynamicRecursiveASTVisitor {
  explicit NamedOutsideBodies(Unit &U) {
    for (const Decl *D : U.code().topLevel())
      TraverseDecl(D);
  }
  bool TraverseCompoundStmt(const CompoundStmt *) override { return true; }
  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    if (isa<FunctionDecl>(Name->getDecl()))
      Found.insert(Name->getDecl()->getCanonicalDecl());
    return true;
  }
  llvm::DenseSet<const Decl *> Found;
};

} // namespace

bool isNamedOutsideBodies(Unit &U, const Function &F) {
  return U.get<NamedOutsideBodies>().Found.contains(
      F.decl().getCanonicalDecl());
}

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

const CallExpr *callTaking(const Use &Place) {
  const Stmt *User = Place.In->parent(Place.At);
  while (isa_and_nonnull<CastExpr, ParenExpr, UnaryOperator,
                         MaterializeTemporaryExpr>(User))
    User = Place.In->parent(User);
  return dyn_cast_or_null<CallExpr>(User);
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

llvm::DenseSet<const Function *>
functionsReaching(Unit &U, llvm::function_ref<bool(const Function &)> Holds) {
  llvm::DenseSet<const Function *> Found;
  SmallVector<const Function *> Pending;
  for (const Function &F : U.code().functions())
    if (Holds(F))
      Pending.push_back(&F);
  while (!Pending.empty())
    if (const Function *Next = Pending.pop_back_val();
        Found.insert(Next).second)
      for (const Use &Place : Next->uses())
        Pending.push_back(Place.In);
  return Found;
}

} // namespace cuda_tidy
