#include "parse/LibraryCode.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace cuda_tidy {

namespace {

/// Whether a library's declaration is made of the library's own alone, as
/// `std::vector<int>::clear` is and `std::vector<Mine>::clear` is not.
class PureLibrary : DynamicRecursiveASTVisitor {
public:
  explicit PureLibrary(const ToolkitHeaders &Toolkit) : Toolkit(Toolkit) {}

  bool holdsFor(const Decl *D) {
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

private:
  bool VisitTagType(TagType *T) override { return holdsFor(T->getDecl()); }
  bool TraverseTemplateName(TemplateName Name) override {
    return holdsFor(Name.getAsTemplateDecl());
  }
  bool TraverseTemplateArgument(const TemplateArgument &Argument) override {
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

  const ToolkitHeaders &Toolkit;
  llvm::DenseMap<const Decl *, bool> Known;
};

class LibraryCodeSkipper : public SemaConsumer {
public:
  explicit LibraryCodeSkipper(const ToolkitHeaders &Toolkit)
      : Toolkit(Toolkit), Pure(Toolkit) {}

private:
  void InitializeSema(Sema &S) override { State = &S; }
  void HandleInterestingDecl(DeclGroupRef) override {}

  /// Sema has just put \p F on its list.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *F) override {
    auto &Pending = State->PendingInstantiations;
    if (ExtendsLibrary || Pending.empty() || Pending.back().first != F ||
        !isForHostAlone(*F) || !Pure.holdsFor(F))
      return;
    Skipped.push_back(Pending.back());
    Pending.pop_back();
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    HasUserCode = HasUserCode || llvm::any_of(Group, [&](Decl *D) {
                    return Toolkit.isUserCode(D->getLocation());
                  });
    if (!ExtendsLibrary &&
        llvm::any_of(Group, [&](Decl *D) { return extendsLibrary(*D); })) {
      ExtendsLibrary = true;
      llvm::append_range(State->PendingInstantiations, Skipped);
    }
    return true;
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    return !HasUserCode && !Toolkit.isUserCode(D->getLocation()) &&
           isForHostAlone(*D) && !D->isTemplated();
  }

  static bool isForHostAlone(const Decl &F) {
    return !F.hasAttr<CUDADeviceAttr>() && !F.hasAttr<CUDAGlobalAttr>();
  }

  /// Whether \p D holds a template that a library may use for its own types: an
  /// operator, or a specialisation of the library's.
  bool extendsLibrary(const Decl &D) const {
    if (isa<NamespaceDecl, LinkageSpecDecl>(D))
      return Toolkit.isUserCode(D.getLocation()) &&
             llvm::any_of(
                 cast<DeclContext>(D).decls(),
                 [&](const Decl *Member) { return extendsLibrary(*Member); });
    if (const auto *Partial =
            dyn_cast<ClassTemplatePartialSpecializationDecl>(&D))
      return Toolkit.isUserCode(D.getLocation()) &&
             !Toolkit.isUserCode(
                 Partial->getSpecializedTemplate()->getLocation());
    const auto *Template = dyn_cast<FunctionTemplateDecl>(&D);
    return Template && !Template->getIdentifier() &&
           !Template->isCXXClassMember() && Toolkit.isUserCode(D.getLocation());
  }

  const ToolkitHeaders &Toolkit;
  PureLibrary Pure;
  Sema *State = nullptr;
  bool HasUserCode = false, ExtendsLibrary = false;
  std::vector<Sema::PendingImplicitInstantiation> Skipped;
};

} // namespace

std::unique_ptr<ASTConsumer> skipLibraryCode(Unit &U) {
  return std::make_unique<LibraryCodeSkipper>(U.toolkit());
}

} // namespace cuda_tidy
