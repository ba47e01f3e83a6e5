#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_tidy {

std::string plainScopeOf(const Decl &D) {
  std::string Scope;
  for (const DeclContext *In = D.getDeclContext(); In;
       In = mayBeWrapped(*In) ? nullptr : In->getParent())
    if (const StringRef Outer = nameOf(dyn_cast<NamedDecl>(In));
        !Outer.empty() && !In->isInlineNamespace())
      Scope = Scope.empty() ? Outer.str() : (Outer + "::" + Scope).str();
  return Scope;
}

Framework frameworkOf(const NamedDecl *D) {
  const StringRef Name = nameOf(D);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(D);
  const bool MayHaveAnyName = Method && Method->isStatic();
  if (Name.empty() || !(MayHaveAnyName || isFrameworkName(Name)))
    return Framework::None;
  const std::string Scope = plainScopeOf(*D);
  const Framework Own = frameworkRow(Scope.empty() ? "::" : Scope, Name);
  return Own == Framework::None && MayHaveAnyName ? frameworkRow(Scope, "*")
                                                  : Own;
}

Framework frameworkOf(QualType Type) {
  return frameworkOf(
      Type.isNull() ? nullptr : Type.getNonReferenceType()->getAsTagDecl());
}

Framework frameworkCalledBy(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  // `a * b`, `-a` and their like, and `a[i]`, which cuts the first dimension.
  if (const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(Call);
      Operator && Operator->isPRValue() && Operator->getDirectCallee() &&
      isOfTorch(*Operator->getDirectCallee()) &&
      frameworkOf(Operator->getType()) == Framework::TensorClass)
    return Operator->getOperator() != OO_Subscript ? Framework::Computes
           : frameworkOf(Operator->getArg(0)->getType()) ==
                   Framework::TensorClass
               ? Framework::Reshapes
               : Framework::None;
  return frameworkOf(Call ? Call->getDirectCallee() : nullptr);
}

Framework cubParameter(const NamedDecl &Parameter) {
  return frameworkRow("cub", nameOf(&Parameter));
}

bool isOfTorch(const Decl &D) {
  return frameworkRow("::", outermostNamespace(D)) == Framework::TorchNamespace;
}

bool isTensor(QualType Type) {
  const Framework Is = frameworkOf(Type);
  if (Is != Framework::TensorHolder)
    return Is == Framework::TensorClass;
  const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(
      Type.getNonReferenceType()->getAsTagDecl());
  return !Made ||
         (Made->getTemplateArgs()[0].getKind() == TemplateArgument::Type &&
          isTensor(Made->getTemplateArgs()[0].getAsType()));
}

bool handlesTensors(const FunctionDecl &Decl) {
  return isTensor(Decl.getReturnType()) ||
         llvm::any_of(Decl.parameters(), [](const ParmVarDecl *Parameter) {
           return isTensor(Parameter->getType());
         });
}

const Expr *objectOf(const CallExpr &Call) {
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
    return Member->getImplicitObjectArgument();
  return explicitArguments(Call).size() < Call.getNumArgs() ? Call.getArg(0)
                                                            : nullptr;
}

} // namespace cuda_tidy
