#include "analysis/preprocessor/Dependence.h"
#include "analysis/code/Syntax.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_tidy {

Varies Dependence::of(const Function &F, const Stmt &S) {
  return (ofPlace(F, S) | ofNamesIn(S)) & Varies::ByPass;
}

Varies Dependence::ofPlace(const Function &F, const Stmt &S) {
  Varies Result = Text.touching(S.getBeginLoc()) | ofFunction(F);
  for (const Stmt *Outer = &S; (Outer = F.statementAround(Outer));)
    if (const auto *If = dyn_cast<IfStmt>(Outer); If && If->isConstexpr())
      Result |= ofNamesIn(*If->getCond());
  return Result;
}

/// A plain function is compiled whether or not it is called. An instantiation
/// exists wherever one of its uses does.
Varies Dependence::ofFunction(const Function &F) {
  if (!F.isInstantiated())
    return Varies::Never;
  // The first value answers recursive uses, which add no way in.
  if (const auto [Known, IsNew] =
          KnownFunctions.try_emplace(&F, Varies::ByPass);
      !IsNew)
    return Known->second;

  const FunctionDecl &Decl = F.decl();
  Varies Result = Varies::ByPass;
  if (F.uses().empty() || Decl.getTemplateSpecializationKind() ==
                              TSK_ExplicitInstantiationDefinition)
    Result &= Text.touching(Decl.getPointOfInstantiation());
  for (const Use &U : F.uses()) {
    if (!any(Result))
      break;
    // The arguments of the call choose the instantiation as well.
    const Stmt *Call = U.At;
    if (isa<DeclRefExpr>(Call))
      if (const Stmt *Outer = U.In->parent(U.In->parent(Call));
          isa_and_nonnull<CallExpr>(Outer))
        Call = Outer;
    Result &= isa<LambdaExpr>(Call) ? ofPlace(*U.In, *Call) : of(*U.In, *Call);
  }
  if (F.enclosing())
    Result |= ofFunction(*F.enclosing());
  return KnownFunctions[&F] = Result;
}

Varies Dependence::ofNamesIn(const Stmt &Root) {
  Varies Result = Text.touching(Root.getSourceRange());
  walk(&Root, [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S)) {
      Result |= ofDecl(*Name->getDecl());
      for (const TemplateArgumentLoc &Argument : Name->template_arguments())
        Result |= ofArgument(Argument.getArgument());
    } else if (const auto *Member = dyn_cast<MemberExpr>(&S)) {
      Result |= ofDecl(*Member->getMemberDecl());
    } else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&S)) {
      Result |= ofType(Cast->getTypeAsWritten());
    }
    return true;
  });
  return Result;
}

Varies Dependence::ofDecl(const Decl &D) {
  if (Toolkit.contains(D.getLocation()))
    return Varies::Never;
  if (const auto [Known, IsNew] = KnownDecls.try_emplace(&D, Varies::Never);
      !IsNew)
    return Known->second;

  Varies Result = Text.touching(D.getLocation());
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(&D)) {
    Result |=
        Text.touching(D.getSourceRange()) | ofType(Alias->getUnderlyingType());
  } else if (const auto *Callee = dyn_cast<FunctionDecl>(&D)) {
    Result |= ofType(Callee->getReturnType());
    if (const Stmt *Body = Callee->getBody(); Body && Callee->isConstexpr())
      Result |= ofNamesIn(*Body);
  } else if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(&D)) {
    if (const Expr *Value = Enumerator->getInitExpr())
      Result |= ofNamesIn(*Value);
  } else if (const auto *Object = dyn_cast<DeclaratorDecl>(&D)) {
    Result |= Text.touching({Object->getTypeSpecStartLoc(), D.getLocation()}) |
              ofType(Object->getType());
    const auto *Variable = dyn_cast<VarDecl>(&D);
    if (Variable && Variable->getInit() &&
        (Variable->getType()->getContainedAutoType() ||
         Variable->isUsableInConstantExpressions(D.getASTContext())))
      Result |= ofNamesIn(*Variable->getInit());
  }
  return KnownDecls[&D] = Result;
}

Varies Dependence::ofType(QualType Type) {
  Varies Result = Varies::Never;
  while (!Type.isNull()) {
    const clang::Type *Plain = Type.getTypePtr();
    if (const auto *Alias = dyn_cast<TypedefType>(Plain))
      return Result | ofDecl(*Alias->getDecl());
    if (const auto *Template = dyn_cast<TemplateSpecializationType>(Plain))
      for (const TemplateArgument &Argument : Template->template_arguments())
        Result |= ofArgument(Argument);
    Type = innerTypeOf(*Plain);
  }
  return Result;
}

Varies Dependence::ofArgument(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Type)
    return ofType(Argument.getAsType());
  if (Argument.getKind() == TemplateArgument::Expression)
    return ofNamesIn(*Argument.getAsExpr());
  return Varies::Never;
}

} // namespace cuda_tidy
