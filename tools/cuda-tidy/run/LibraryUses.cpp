#include "run/LibraryUses.h"
#include "parse/PureLibrary.h"
#include "run/SkippedText.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"
#include <set>

using namespace clang;

namespace cuda_tidy {

namespace {

/// Follows the user's code into libraries, as far as its types and constants
/// go.
class LibraryReach : DynamicRecursiveASTVisitor {
public:
  explicit LibraryReach(Unit &U) : U(U), Pure(U.toolkit()) {
    ShouldVisitTemplateInstantiations = true;
    for (const Decl *D : U.code().topLevel())
      TraverseDecl(const_cast<Decl *>(D));
    ShouldVisitTemplateInstantiations = false;
    for (size_t At = 0; At < Reached.size(); ++At)
      follow(*Reached[At]);
  }

  llvm::SetVector<NamedDecl *> Reached;
  /// The places among them whose text depends on the side.
  std::vector<SourceLocation> Varying;

private:
  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    return reach(Name->getDecl());
  }
  bool VisitMemberExpr(MemberExpr *Member) override {
    return reach(Member->getMemberDecl());
  }
  bool VisitCXXConstructExpr(CXXConstructExpr *Made) override {
    return reach(Made->getConstructor());
  }
  bool VisitType(clang::Type *T) override {
    if (const auto *Alias = dyn_cast<TypedefType>(T))
      return reach(Alias->getDecl());
    if (const auto *Template = dyn_cast<TemplateSpecializationType>(T);
        Template && Template->isTypeAlias())
      reach(
          Template->getTemplateName().getAsTemplateDecl()->getTemplatedDecl());
    return reach(T->getAsTagDecl());
  }
  bool VisitTypeLoc(TypeLoc Written) override {
    return VisitType(const_cast<clang::Type *>(Written.getTypePtr()));
  }

  bool reach(NamedDecl *D) {
    if (D && D->getLocation().isValid() &&
        !U.toolkit().isUserCode(D->getLocation()) &&
        !U.toolkit().contains(D->getLocation()))
      Reached.insert(D);
    return true;
  }

  void test(SourceRange Text) {
    if (any(U.conditionals().touching(Text) & Varies::ByPass))
      Varying.push_back(Text.getBegin());
  }

  void follow(NamedDecl &D) {
    test(D.getLocation());
    reach(dyn_cast<TagDecl>(D.getDeclContext()));
    if (auto *F = dyn_cast<FunctionDecl>(&D)) {
      TraverseType(F->getDeclaredReturnType());
      // Such a body gives a constant or a type, or may call the user's
      // templates.
      if (Stmt *Body = F->getBody();
          Body && (F->isConstexpr() ||
                   F->getDeclaredReturnType()->getContainedAutoType() ||
                   !Pure.holdsFor(F))) {
        test(Body->getSourceRange());
        TraverseStmt(Body);
      }
    } else if (auto *Class = dyn_cast<CXXRecordDecl>(&D)) {
      if (!Class->hasDefinition())
        return;
      for (const CXXBaseSpecifier &Base : Class->bases())
        TraverseType(Base.getType());
      // The layout does not rest on what a pointer points to.
      for (FieldDecl *Field : Class->getDefinition()->fields())
        if (!Field->getType()->isPointerOrReferenceType())
          reach(Field);
    } else {
      test(D.getSourceRange());
      TraverseDecl(&D);
    }
  }

  Unit &U;
  PureLibrary Pure;
};

} // namespace

std::vector<std::string> headersThatMatter(Unit &U) {
  const SourceManager &SM = U.sources();
  if (U.conditionals().libraryTests().empty())
    return {};
  const auto FileOf = [&](SourceLocation Loc) {
    return SM.getFileID(SM.getExpansionLoc(Loc));
  };
  const LibraryReach Used(U);
  std::set<FileID> Headers;
  for (const SourceLocation Loc : Used.Varying)
    Headers.insert(FileOf(Loc));

  std::map<FileID, RangeSet> Skipped;
  for (const Conditionals::LibraryTest &Test : U.conditionals().libraryTests())
    if (Test.IsSkipped)
      Skipped[FileOf(Test.Text.getBegin())].add(Test.Text);
  for (const auto &Entry : Skipped) {
    const FileID Header = Entry.first;
    const SkippedText Text(U, Header, Entry.second);
    if (Text.HasError || llvm::any_of(Used.Reached, [&](const NamedDecl *D) {
          // `x(0)` may initialise a field.
          return (D->getIdentifier() && !isa<FieldDecl>(D) &&
                  Text.Names.contains(D->getName())) ||
                 ((Text.HasAssertion ||
                   (Text.HasOperator && !D->getIdentifier())) &&
                  FileOf(D->getLocation()) == Header);
        }))
      Headers.insert(Header);
  }
  std::vector<std::string> Paths;
  for (const FileID Header : Headers)
    Paths.push_back(SM.getFilename(SM.getLocForStartOfFile(Header)).str());
  return Paths;
}

} // namespace cuda_tidy
