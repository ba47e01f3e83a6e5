#include "parse/LibraryCode.h"
#include "parse/PureLibrary.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace cuda_tidy {

namespace {

class LibraryCodeSkipper : public SemaConsumer {
public:
  LibraryCodeSkipper(const ToolkitHeaders &Toolkit, NameTest IsCalled)
      : Toolkit(Toolkit), IsCalled(std::move(IsCalled)), Pure(Toolkit) {}

private:
  void InitializeSema(Sema &S) override { State = &S; }
  void HandleInterestingDecl(DeclGroupRef) override {}

  /// Sema has just put \p F on its list. What the user's code calls itself is
  /// instantiated, so that a wrong argument is an error.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *F) override {
    auto &Pending = State->PendingInstantiations;
    if (ExtendsLibrary || Pending.empty() || Pending.back().first != F ||
        Toolkit.isUserCode(Pending.back().second) || !isForHostAlone(*F) ||
        // Clang demands the body of one that no other file could define.
        State->isExternalWithNoLinkageType(F) || !Pure.holdsFor(F))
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

  /// Whether \p D holds a template that a library may use for its own types:
  /// one that it declares or calls, an operator, or a specialisation of its
  /// own.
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
    if (!Template || !Toolkit.isUserCode(D.getLocation()))
      return false;
    if (!Toolkit.isUserCode(Template->getCanonicalDecl()->getLocation()))
      return true;
    return !Template->isCXXClassMember() &&
           !Template->getTemplatedDecl()->hasAttr<CUDAGlobalAttr>() &&
           (!Template->getIdentifier() || IsCalled(Template->getName()));
  }

  const ToolkitHeaders &Toolkit;
  NameTest IsCalled;
  PureLibrary Pure;
  Sema *State = nullptr;
  bool HasUserCode = false, ExtendsLibrary = false;
  std::vector<Sema::PendingImplicitInstantiation> Skipped;
};

} // namespace

std::unique_ptr<ASTConsumer> skipLibraryCode(Unit &U, NameTest IsCalled) {
  return std::make_unique<LibraryCodeSkipper>(U.toolkit(), std::move(IsCalled));
}

} // namespace cuda_tidy
