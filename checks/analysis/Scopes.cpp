#include "analysis/Scopes.h"
#include "analysis/Names.h"

using namespace clang;

namespace cuda_tidy {

namespace {

/// Each function's declarations by name, as every fix in it asks for some.
class LocalNames {
public:
  explicit LocalNames(Unit &) {}

  ArrayRef<const Stmt *> declaring(const Function &F, StringRef Name) {
    const auto [Entry, IsNew] = Known.try_emplace(&F);
    if (IsNew)
      for (const Stmt *S : F.statementsOf<DeclStmt>())
        for (const Decl *D : cast<DeclStmt>(S)->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(D))
            Entry->second[nameOf(Variable)].push_back(S);
    return Entry->second[Name];
  }

private:
  llvm::DenseMap<const Function *,
                 llvm::StringMap<SmallVector<const Stmt *, 1>>>
      Known;
};

} // namespace

static bool isLocalAt(Unit &U, const Function &F, const Stmt &At,
                      StringRef Name) {
  return llvm::any_of(F.decl().parameters(),
                      [&](const VarDecl *P) { return nameOf(P) == Name; }) ||
         llvm::any_of(U.get<LocalNames>().declaring(F, Name),
                      [&](const Stmt *S) {
                        return F.position(S) < F.position(&At) &&
                               F.encloses(F.parent(S), &At);
                      });
}

Scope scopeOf(Unit &U, const Function &F, const Stmt &At,
              ArrayRef<StringRef> Name) {
  if (Name.size() == 1 && isLocalAt(U, F, At, Name.front()))
    return Scope::LocalOrMember;
  const SourceManager &SM = U.sources();
  const auto Find = [&](const DeclContext *Around,
                        StringRef Part) -> const NamedDecl * {
    for (const NamedDecl *D : Around->lookup(&U.context().Idents.get(Part))) {
      const SourceLocation First = D->getCanonicalDecl()->getLocation();
      const auto *Method = dyn_cast<CXXMethodDecl>(&F.decl());
      if (D->isCXXClassMember()
              ? !D->isCXXInstanceMember() ||
                    (Method && Method->isInstance() && !F.enclosing())
              : First.isInvalid() ||
                    SM.isBeforeInTranslationUnit(First, At.getBeginLoc()))
        return D;
    }
    return nullptr;
  };
  const NamedDecl *Found = nullptr;
  for (const DeclContext *Around = &F.decl(); Around && !Found;
       Around = Around->getParent()) {
    if (Around->isFileContext() || Around->isRecord())
      Found = Find(Around, Name.front());
    if (Around->isFileContext())
      for (const UsingDirectiveDecl *Using : Around->using_directives())
        if (!Found)
          Found = Find(Using->getNominatedNamespace(), Name.front());
  }
  for (const StringRef Part : Name.drop_front())
    if (const auto *Space = dyn_cast_or_null<NamespaceDecl>(Found))
      Found = Find(Space, Part);
  if (!Found)
    return Scope::Undeclared;
  return Name.size() == 1 && Found->isCXXClassMember() ? Scope::LocalOrMember
                                                       : Scope::File;
}

} // namespace cuda_tidy
