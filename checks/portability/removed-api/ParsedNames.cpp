#include "portability/removed-api/ParsedNames.h"
#include "analysis/code/Names.h"
#include "arch/RemovedApis.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace cuda_tidy {

bool isDeviceProp(QualType Type) {
  if (Type.isNull())
    return false;
  const clang::Type *Plain = Type.getNonReferenceType().getTypePtr();
  while (Plain != Plain->getPointeeOrArrayElementType())
    Plain = Plain->getPointeeOrArrayElementType();
  const RecordDecl *Record = Plain->getAsRecordDecl();
  if (const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Record);
      Class && Class->hasDefinition() &&
      llvm::any_of(Class->bases(),
                   [](auto &Base) { return isDeviceProp(Base.getType()); }))
    return true;
  return Record && Record->getName() == "cudaDeviceProp" &&
         Record->getDeclContext()->getRedeclContext()->isTranslationUnit();
}

static bool describesPointer(QualType Type) {
  return !Type.isNull() &&
         nameOf(Type->getPointeeOrArrayElementType()->getAsRecordDecl()) ==
             "cudaPointerAttributes";
}

/// As users write it, with no inline namespace.
static std::string pathOf(const DeclContext *Space) {
  std::string Path;
  for (; Space; Space = Space->getParent())
    if (const auto *Named = dyn_cast<NamespaceDecl>(Space);
        Named && !Named->isInline())
      Path = (Named->getName() + (Path.empty() ? "" : "::") + Path).str();
  return Path;
}

namespace {

class NameReader : public ConstDynamicRecursiveASTVisitor {
public:
  NameReader(Unit &U, ParsedNames &Out) : U(U), Out(Out) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitNamedDecl(const NamedDecl *D) override {
    // `struct textureReference *p` declares the class where it is missing.
    const auto *Tag = dyn_cast<TagDecl>(D);
    if (!D->getIdentifier() || D->isImplicit() ||
        isa<UsingDecl, NamespaceDecl>(D) ||
        (Tag && !Tag->isThisDeclarationADefinition() &&
         findRemovedApi(D->getName())))
      return true;
    QualType Type;
    if (const auto *Value = dyn_cast<ValueDecl>(D))
      Type = D->getAsFunction() ? D->getAsFunction()->getReturnType()
                                : Value->getType();
    Out.Declared.try_emplace(D->getName(), true).first->second &=
        isDeviceProp(Type);
    if (D->getDeclContext()->isNamespace() &&
        !removedApisNamed(D->getName()).empty())
      Out.Qualified.insert(pathOf(D->getDeclContext()) +
                           "::" + D->getName().str());
    if (isa<TemplateTypeParmDecl>(D))
      Out.TypeParameters.insert(D->getName());
    if (isa<TemplateDecl>(D))
      Out.Templates.insert(D->getName());
    return true;
  }
  bool VisitNamespaceAliasDecl(const NamespaceAliasDecl *D) override {
    Out.NamespaceAliases[D->getName()] = pathOf(D->getNamespace());
    return true;
  }
  bool VisitUsingDirectiveDecl(const UsingDirectiveDecl *D) override {
    Out.OpenNamespaces.insert(pathOf(D->getNominatedNamespace()));
    return true;
  }
  bool VisitNamespaceDecl(const NamespaceDecl *D) override {
    Out.OpenNamespaces.insert(pathOf(D));
    return true;
  }
  bool VisitCXXRecordDecl(const CXXRecordDecl *D) override {
    if (!D->isThisDeclarationADefinition() ||
        D->getTemplateInstantiationPattern())
      return true;
    for (const CXXBaseSpecifier &Base : D->bases())
      if (const auto Type = Base.getTypeSourceInfo()
                                ->getTypeLoc()
                                .getAs<TemplateSpecializationTypeLoc>())
        Out.Bases[written(Type.getTemplateNameLoc())] = {D, Type};
    return true;
  }
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return resolve(E->getLocation(), E->getDecl());
  }
  bool VisitUnresolvedLookupExpr(const UnresolvedLookupExpr *E) override {
    for (const NamedDecl *Candidate : E->decls())
      resolve(E->getNameLoc(), Candidate->getUnderlyingDecl());
    return true;
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return resolve(E->getMemberLoc(), E->getMemberDecl());
  }
  bool VisitTagTypeLoc(TagTypeLoc L) override {
    return resolve(L.getNameLoc(), L.getDecl()->getDefinition());
  }
  bool VisitUsingTypeLoc(UsingTypeLoc L) override {
    return resolve(L.getNameLoc(), L.getTypePtr()->getDecl()->getTargetDecl());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc L) override {
    return resolve(L.getNameLoc(), L.getTypePtr()->getDecl());
  }
  bool
  VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc L) override {
    return resolve(L.getTemplateNameLoc(),
                   L.getTypePtr()->getTemplateName().getAsTemplateDecl());
  }
  bool VisitCallExpr(const CallExpr *E) override {
    addCall(E->getCallee(), {E->getArgs(), E->getNumArgs()},
            E->isInstantiationDependent() && !E->containsErrors()
                ? std::nullopt
                : std::optional(false));
    return true;
  }
  bool VisitRecoveryExpr(const RecoveryExpr *E) override {
    const ArrayRef<const Expr *> Parts = E->subExpressions();
    if (Parts.empty())
      return true;
    // The recovery expression of a missing member holds its object, and that of
    // a bad call starts with its callee.
    if (Parts.size() == 1 && (isDeviceProp(Parts[0]->getType()) ||
                              describesPointer(Parts[0]->getType())))
      Out.IsToolkits[written(E->getEndLoc())] = true;
    addCall(Parts[0], Parts.drop_front(), true);
    return true;
  }

private:
  /// Steps out of the toolkit's macros, such as cuCtxCreate.
  SourceLocation written(SourceLocation Loc) const {
    const SourceManager &SM = U.sources();
    // A name that such a macro pastes together is spelled in no file.
    while (Loc.isMacroID() &&
           (U.toolkit().contains(SM.getSpellingLoc(Loc)) ||
            SM.isWrittenInScratchSpace(SM.getSpellingLoc(Loc))))
      Loc = SM.getImmediateMacroCallerLoc(Loc);
    return SM.getSpellingLoc(Loc);
  }

  bool resolve(SourceLocation Loc, const NamedDecl *D) {
    if (D && !D->isImplicit() && Loc.isValid())
      Out.IsToolkits[written(Loc)] |= U.toolkit().contains(D->getLocation());
    return true;
  }

  void addCall(const Expr *Callee, ArrayRef<const Expr *> Arguments,
               std::optional<bool> Failed) {
    Callee = Callee->IgnoreParenImpCasts();
    if (!isa<DeclRefExpr, UnresolvedLookupExpr>(Callee))
      return;
    const auto *Name = dyn_cast<DeclRefExpr>(Callee);
    const auto [Entry, IsNew] = Out.Calls.try_emplace(written(
        Name ? Name->getLocation() : cast<OverloadExpr>(Callee)->getNameLoc()));
    const auto *Overloads = dyn_cast<OverloadExpr>(Callee);
    const NamedDecl *Named = Name ? Name->getDecl()
                             : Overloads->getNumDecls() > 0
                                 ? *Overloads->decls_begin()
                                 : nullptr;
    if (IsNew || Failed)
      Entry->second = {SmallVector<const Expr *>(Arguments.take_until(
                           llvm::IsaPred<CXXDefaultArgExpr>)),
                       Failed, Callee,
                       Named ? Named->getAsFunction() : nullptr};
  }

  Unit &U;
  ParsedNames &Out;
};

} // namespace

ParsedNames::ParsedNames(Unit &U) {
  NameReader Reader(U, *this);
  for (const Decl *D : U.code().topLevel())
    Reader.TraverseDecl(D);
  // The visitor leaves out the instantiations of a generic lambda.
  for (const Function &F : U.code().functions())
    if (F.enclosing() && F.decl().isTemplateInstantiation())
      Reader.TraverseStmt(F.decl().getBody());
}

} // namespace cuda_tidy
