#include "parse/PureLibrary.h"

using namespace clang;

namespace cuda_tidy {

bool PureLibrary::holdsFor(const Decl *D) {
  if (!D || isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(D))
    return true;
  if (const auto Entry = Known.find(D); Entry != Known.end())
    return Entry->second;
  const TemplateArgumentList *Arguments = nullptr;
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
    Arguments = &Class->getTemplateArgs();
  else if (const auto *F = dyn_cast<FunctionDecl>(D))
    Arguments = F->getTemplateSpecializationArgs();
  const bool IsPure =
      !Toolkit.isUserCode(D->getLocation()) &&
      (!Arguments || TraverseTemplateArguments(Arguments->asArray())) &&
      holdsFor(cast<Decl>(D->getDeclContext()));
  return Known[D] = IsPure;
}

bool PureLibrary::TraverseTemplateArgument(const TemplateArgument &Argument) {
  switch (Argument.getKind()) {
  case TemplateArgument::Declaration:
    return holdsFor(Argument.getAsDecl());
  case TemplateArgument::Integral:
    return TraverseType(Argument.getIntegralType());
  case TemplateArgument::StructuralValue:
    return false;
  default:
    return DynamicRecursiveASTVisitor::TraverseTemplateArgument(Argument);
  }
}

} // namespace cuda_tidy
