#include "runtime/SizeSpelling.h"
#include "analysis/builds/TypeVariation.h"
#include "fix/Scopes.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_tidy {

std::string nameOf(QualType Type, const ASTContext &Context) {
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  // `value_type` and the like mean nothing outside their class.
  while (const auto *Alias = Type->getAs<TypedefType>()) {
    if (!Alias->getDecl()->getDeclContext()->isRecord())
      break;
    Type = Alias->desugar();
  }
  return Type.getUnqualifiedType().getAsString(Policy);
}

std::string sizeText(Unit &U, const Event &Call, QualType Element) {
  const FunctionDecl &Caller = Call.In->decl();
  if (llvm::any_of(Call.call().arguments(), [](const Expr *Argument) {
        QualType Type = Argument->IgnoreParenCasts()->getType();
        bool IsBehindPointer = false;
        for (; Type->isPointerType(); Type = Type->getPointeeType())
          IsBehindPointer = true;
        return IsBehindPointer && Type->isArrayType();
      }))
    return "";
  if (Call.In->isInstantiated()) {
    const auto *Parameter = Element->getAs<SubstTemplateTypeParmType>();
    const Decl *Owner = Parameter ? Parameter->getAssociatedDecl() : nullptr;
    const bool IsOwn =
        Owner && (Owner == &Caller || Owner == Caller.getPrimaryTemplate() ||
                  Owner == dyn_cast<Decl>(Caller.getDeclContext()));
    return IsOwn ? ("sizeof(" + Parameter->getReplacedParameter()->getName() +
                    ")")
                       .str()
                 : "";
  }
  const NamedDecl *Named = Element->getAsTagDecl();
  if (const auto *Alias = Element->getAs<TypedefType>();
      Alias && !Alias->getDecl()->getDeclContext()->isRecord())
    Named = Alias->getDecl();
  const bool IsPlain =
      Named
          ? Named->getIdentifier() &&
                !isa<ClassTemplateSpecializationDecl>(Named) &&
                Named->getDeclContext()->getRedeclContext()->isTranslationUnit()
          : Element->isBuiltinType();
  if (!IsPlain ||
      (Named && !resolvesTo(U, *Call.In, *Call.At, Named->getName(), *Named)))
    return "";
  // The name has to follow the pointers' type into every build.
  TypeVariation Pointers(U, *Call.In, Call.At->getBeginLoc());
  TypeVariation Name(U, *Call.In, Call.At->getBeginLoc());
  for (const Expr *Argument : Call.call().arguments())
    if (Argument->getType()->isPointerType())
      Pointers.add(*Argument->IgnoreParenCasts());
  Name.add(Element);
  return Name.follows(Pointers) ? "sizeof(" + nameOf(Element, U.context()) + ")"
                                : "";
}

} // namespace cuda_tidy
