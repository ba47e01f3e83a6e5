#include "precompile/MovedIncludes.h"
#include "precompile/EarlyDeclarations.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_tidy {

MovedIncludes::MovedIncludes(Preprocessor &PP, const ToolkitHeaders &Toolkit,
                             ArrayRef<Layer> Layers)
    : LibraryEntries(PP, Toolkit), Layers(Layers) {
  for (const Layer &Each : Layers)
    Ordinals.insert_range(Each.Ordinals);
}

void MovedIncludes::readDirective() {
  if (Ordinals.contains(Latest.Ordinal))
    Places.push_back(Latest.Hash);
}

void MovedIncludes::enteredLibrary(FileID File) {
  if (Ordinals.contains(Latest.Ordinal))
    static_cast<Lexer *>(PP.getCurrentLexer())
        ->seek(SM.getBufferData(File).size(), /*IsAtStartOfLine=*/true);
}

namespace {

/// Stops at a reference to what an include from \c Reached on declares.
class EarlyUseFinder : public DynamicRecursiveASTVisitor {
public:
  EarlyUseFinder(const SourceManager &SM, ArrayRef<Layer> Layers,
                 ArrayRef<SourceLocation> Places)
      : SM(SM), Layers(Layers), Places(Places) {}

  /// How many of the includes come before \p Loc.
  size_t reachedAt(SourceLocation Loc) const {
    Loc = SM.getExpansionLoc(Loc);
    return llvm::partition_point(Places,
                                 [&](SourceLocation Place) {
                                   return SM.isBeforeInTranslationUnit(Place,
                                                                       Loc);
                                 }) -
           Places.begin();
  }

  size_t Reached = 0;

  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    return isKnown(Name->getFoundDecl());
  }
  bool VisitMemberExpr(MemberExpr *Member) override {
    return isKnown(Member->getMemberDecl());
  }
  bool VisitCXXConstructExpr(CXXConstructExpr *Construction) override {
    return isKnown(Construction->getConstructor());
  }
  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *Name) override {
    return Name->requiresADL() ||
           llvm::any_of(Name->decls(), [&](Decl *D) { return isKnown(D); });
  }
  bool VisitTagTypeLoc(TagTypeLoc Type) override {
    return isKnown(Type.getDecl());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) override {
    return isKnown(Type.getDecl());
  }
  bool VisitUsingTypeLoc(UsingTypeLoc Type) override {
    return isKnown(Type.getDecl());
  }
  bool TraverseTemplateName(TemplateName Name) override {
    return isKnown(Name.getAsTemplateDecl());
  }
  bool VisitUsingDirectiveDecl(UsingDirectiveDecl *Using) override {
    return isKnown(Using->getNominatedNamespace());
  }
  bool VisitNamespaceAliasDecl(NamespaceAliasDecl *Alias) override {
    return isKnown(Alias->getAliasedNamespace());
  }
  bool VisitUsingDecl(UsingDecl *Using) override {
    return llvm::all_of(Using->shadows(), [&](UsingShadowDecl *Shadow) {
      return isKnown(Shadow->getTargetDecl());
    });
  }
  /// A value needs the definition, where a reference needs a declaration.
  bool VisitFieldDecl(FieldDecl *Field) override {
    return isKnown(Field->getType()->getBaseElementTypeUnsafe()->getAsTagDecl(),
                   /*AsFirstDeclared=*/false);
  }

protected:
  bool isKnown(const Decl *D, bool AsFirstDeclared = true) {
    if (!D)
      return true;
    // One that a template of the user's brought about is placed by its pattern.
    const SourceLocation Loc = SM.getExpansionLoc(
        (AsFirstDeclared ? D->getCanonicalDecl() : D)->getLocation());
    if (Loc.isInvalid() || !SM.isLoadedSourceLocation(Loc))
      return true;
    const std::optional<size_t> Index = includeOf(SM.getFileID(Loc));
    return !Index || *Index < Reached;
  }

private:
  std::optional<size_t> includeOf(FileID File) {
    if (const auto Known = Includes.find(File); Known != Includes.end())
      return Known->second;
    const SourceLocation From = SM.getExpansionLoc(SM.getIncludeLoc(File));
    if (From.isInvalid() || !SM.isLoadedSourceLocation(From))
      return std::nullopt;
    size_t Before = 0;
    for (const Layer &Each : Layers) {
      if (SM.getFilename(From) == Each.Path)
        return Includes[File] =
                   Before +
                   (llvm::upper_bound(Each.Offsets, SM.getFileOffset(From)) -
                    Each.Offsets.begin()) -
                   1;
      Before += Each.Ordinals.size();
    }
    const std::optional<size_t> Index = includeOf(SM.getFileID(From));
    return Includes[File] = Index;
  }

  const SourceManager &SM;
  ArrayRef<Layer> Layers;
  ArrayRef<SourceLocation> Places;
  llvm::DenseMap<FileID, std::optional<size_t>> Includes;
};

/// An instantiation may name anything that its arguments lead to. But only an
/// argument of a class or an enumeration finds a function declared later.
class EarlyOverloadFinder : public EarlyUseFinder {
public:
  using EarlyUseFinder::EarlyUseFinder;

  bool isInOrder(Decl *D) { return TraverseDecl(D) && Calls.TraverseDecl(D); }

private:
  struct CallVisitor : DynamicRecursiveASTVisitor {
    explicit CallVisitor(EarlyOverloadFinder &Owner) : Owner(Owner) {
      ShouldVisitTemplateInstantiations = true;
    }
    bool VisitCallExpr(CallExpr *Call) override {
      const auto *Name =
          dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreImpCasts());
      if (!Name || Name->getDecl()->isCXXClassMember())
        return true;
      const auto HasNamespace = [](const Expr *Argument) {
        return Argument->IgnoreUnlessSpelledInSource()
            ->getType()
            ->getPointeeOrArrayElementType()
            ->isOverloadableType();
      };
      if ((!Name->hasQualifier() &&
           llvm::any_of(Call->arguments(), HasNamespace)) ||
          Owner.isKnown(Name->getFoundDecl()))
        return true;
      // A template may be defined long after it is first declared.
      const llvm::SaveAndRestore Later(Owner.Reached,
                                       Owner.reachedAt(Name->getLocation()));
      return Owner.isKnown(Name->getFoundDecl());
    }
    EarlyOverloadFinder &Owner;
  } Calls{*this};
};

} // namespace

/// The layers that hold the include of this index, or a later one.
static ArrayRef<Layer> layersFrom(ArrayRef<Layer> Layers, size_t Index) {
  for (; Index >= Layers.front().Ordinals.size(); Layers = Layers.drop_front())
    Index -= Layers.front().Ordinals.size();
  return Layers;
}

MovedIncludes::Order MovedIncludes::compareOrder(ASTContext &Context) const {
  Order Result = Order::Same;
  EarlyOverloadFinder Finder(SM, Layers, Places);
  for (Decl *D : Context.getTranslationUnitDecl()->noload_decls()) {
    const SourceLocation Loc = SM.getExpansionLoc(D->getLocation());
    if (D->isImplicit() || Loc.isInvalid() || SM.isLoadedSourceLocation(Loc))
      continue;
    Finder.Reached = Finder.reachedAt(Loc);
    if (Finder.Reached == Places.size())
      continue;
    if (!Finder.isInOrder(D))
      return Order::UsesEarly;
    if (Result == Order::Same &&
        mayBeFoundBy(*D, layersFrom(Layers, Finder.Reached)))
      Result = Order::MayBreakLibrary;
  }
  return Result;
}

} // namespace cuda_tidy
