// Sema's own look-up needs the parser's scopes, which are gone by now.

#include "fix/Scopes.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Names.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_tidy {

using Declarations = SmallVector<const NamedDecl *, 1>;

static void addParameters(TypeNames &Names, const TemplateParameterList &List,
                          ArrayRef<TemplateArgument> Arguments) {
  for (const auto [Parameter, Argument] : llvm::zip(List, Arguments))
    if (Argument.getKind() == TemplateArgument::Type &&
        Parameter->getIdentifier() && !Parameter->isImplicit())
      Names.insert({Parameter->getName(), Argument.getAsType()});
}

TypeNames templateParameters(const FunctionDecl &Decl) {
  TypeNames Names;
  // A member defined outside its class may rename the class's parameters.
  SmallVector<const TemplateParameterList *> Renamed;
  for (const DeclContext *Scope = &Decl; Scope; Scope = Scope->getParent()) {
    if (const auto *F = dyn_cast<FunctionDecl>(Scope)) {
      const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
      if (!Pattern)
        continue;
      if (Pattern->getDescribedTemplateParams() &&
          F->getTemplateSpecializationArgs())
        addParameters(Names, *Pattern->getDescribedTemplateParams(),
                      F->getTemplateSpecializationArgs()->asArray());
      for (unsigned I = 0; I < Pattern->getNumTemplateParameterLists(); ++I)
        Renamed.push_back(Pattern->getTemplateParameterList(I));
    } else if (const auto *C = dyn_cast<ClassTemplateSpecializationDecl>(Scope);
               C && C->getTemplateInstantiationPattern()) {
      const TemplateParameterList *List =
          Renamed.empty() ? C->getTemplateInstantiationPattern()
                                ->getDescribedTemplateParams()
                          : Renamed.pop_back_val();
      if (List)
        addParameters(Names, *List,
                      C->getTemplateInstantiationArgs().asArray());
    }
  }
  return Names;
}

static Declarations namesDeclaredBy(const Decl &D) {
  if (const auto *Parts = dyn_cast<DecompositionDecl>(&D))
    return Declarations(Parts->bindings());
  Declarations Names;
  if (const auto *Named = dyn_cast<NamedDecl>(&D))
    Names.push_back(Named);
  if (const auto *Values = dyn_cast<EnumDecl>(&D);
      Values && !Values->isScoped())
    llvm::append_range(Names, Values->enumerators());
  return Names;
}

/// Whether a template around \p Decl has a parameter \p Name, of any kind.
static bool isTemplateParameter(const FunctionDecl &Decl, StringRef Name) {
  for (const DeclContext *Scope = &Decl; Scope; Scope = Scope->getParent()) {
    const clang::Decl *Pattern = nullptr;
    if (const auto *F = dyn_cast<FunctionDecl>(Scope))
      Pattern = F->getTemplateInstantiationPattern();
    else if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope))
      Pattern = Class->getTemplateInstantiationPattern();
    if (const TemplateParameterList *List =
            Pattern ? Pattern->getDescribedTemplateParams() : nullptr;
        List && llvm::any_of(*List, [&](const NamedDecl *Parameter) {
          return nameOf(Parameter) == Name;
        }))
      return true;
  }
  return templateParameters(Decl).contains(Name);
}

namespace {

/// Each function's declarations by name, as every fix in it asks for some.
class LocalNames {
public:
  using Local = std::pair<const Stmt *, const NamedDecl *>;

  explicit LocalNames(Unit &) {}

  /// The name of a `using namespace` is empty.
  ArrayRef<Local> declaring(const Function &F, StringRef Name) {
    const auto [Entry, IsNew] = Known.try_emplace(&F);
    if (IsNew)
      for (const Stmt *S : F.statementsOf<DeclStmt>())
        for (const Decl *D : cast<DeclStmt>(S)->decls())
          for (const NamedDecl *Named : namesDeclaredBy(*D))
            Entry->second[nameOf(Named)].push_back({S, Named});
    return Entry->second[Name];
  }

private:
  llvm::DenseMap<const Function *, llvm::StringMap<SmallVector<Local, 1>>>
      Known;
};

class Lookup {
public:
  Lookup(Unit &U, const Function &F, const Stmt &At) : U(U), F(F), At(At) {}

  Declarations unqualified(StringRef Name) const;
  Declarations within(const DeclContext &Scope, StringRef Name) const;

private:
  Declarations locals(StringRef Name) const;

  Unit &U;
  const Function &F;
  const Stmt &At;
};

} // namespace

/// Those in scope, the innermost first.
Declarations Lookup::locals(StringRef Name) const {
  Declarations Found;
  const Stmt *Place = &At;
  for (const Function *In = &F; In && Place; In = In->enclosing()) {
    for (const auto &[S, D] :
         llvm::reverse(U.get<LocalNames>().declaring(*In, Name)))
      if (In->position(S) < In->position(Place) &&
          In->encloses(In->parent(S), Place))
        Found.push_back(D);
    for (const ParmVarDecl *Parameter : In->decl().parameters())
      if (nameOf(Parameter) == Name)
        Found.push_back(Parameter);
    const Use *Lambda = llvm::find_if(
        In->uses(), [](const Use &By) { return isa<LambdaExpr>(By.At); });
    if (Lambda != In->uses().end()) {
      Place = Lambda->At;
      for (const LambdaCapture &C : cast<LambdaExpr>(Place)->captures())
        if (C.capturesVariable() && C.getCapturedVar()->isInitCapture() &&
            nameOf(C.getCapturedVar()) == Name)
          Found.push_back(C.getCapturedVar());
    } else if (In->enclosing()) {
      Place = In->enclosing()->statements().back();
    }
  }
  return Found;
}

Declarations Lookup::within(const DeclContext &Scope, StringRef Name) const {
  const auto IsEarlier = [&](const Decl &D) {
    const SourceLocation First = D.getCanonicalDecl()->getLocation();
    return First.isInvalid() ||
           U.sources().isBeforeInTranslationUnit(First, At.getBeginLoc());
  };
  Declarations Found;
  llvm::SmallSetVector<const DeclContext *, 4> Scopes;
  Scopes.insert(&Scope);
  for (size_t Next = 0; Next < Scopes.size(); ++Next) {
    const DeclContext &In = *Scopes[Next];
    const size_t Before = Found.size();
    for (const NamedDecl *D : In.lookup(&U.context().Idents.get(Name)))
      if (!isa<UsingDecl>(D) && (In.isRecord() || IsEarlier(*D)))
        Found.push_back(D->getUnderlyingDecl());
    if (In.isFileContext())
      for (const UsingDirectiveDecl *Using : In.using_directives())
        if (IsEarlier(*Using))
          Scopes.insert(Using->getNominatedNamespace());
    if (const auto *Class = dyn_cast<CXXRecordDecl>(&In);
        Class && Class->hasDefinition() && Found.size() == Before)
      for (const CXXBaseSpecifier &Base : Class->bases())
        if (const CXXRecordDecl *Inherited =
                Base.getType()->getAsCXXRecordDecl())
          Scopes.insert(Inherited);
  }
  return Found;
}

Declarations Lookup::unqualified(StringRef Name) const {
  if (const Declarations Found = locals(Name); !Found.empty())
    return {Found.front()->getUnderlyingDecl()};
  Declarations Found;
  for (const DeclContext *Around = &F.decl(); Around && Found.empty();
       Around = Around->getParent())
    if (Around->isFileContext() || Around->isRecord())
      Found = within(*Around, Name);
  if (Found.empty() || !Found.front()->isCXXClassMember())
    for (const NamedDecl *D : locals(""))
      if (const auto *Using = dyn_cast<UsingDirectiveDecl>(D))
        llvm::append_range(Found,
                           within(*Using->getNominatedNamespace(), Name));
  return Found;
}

Declarations lookUp(Unit &U, const Function &F, const Stmt &At,
                    ArrayRef<StringRef> Name) {
  const Lookup Search(U, F, At);
  Declarations Found = Search.unqualified(Name.front());
  for (const StringRef Part : Name.drop_front())
    if (const auto *Space =
            Found.empty() ? nullptr : dyn_cast<NamespaceDecl>(Found.front()))
      Found = Search.within(*Space, Part);
  return Found;
}

bool resolvesTo(Unit &U, const Function &F, const Stmt &At, StringRef Name,
                const NamedDecl &Wanted) {
  const auto Parts = llvm::to_vector(llvm::split(Name, "::"));
  const Declarations Found = lookUp(U, F, At, Parts);
  const auto IsWanted = [&](const NamedDecl *D) {
    // The C and the C++ library both declare size_t.
    const auto *Alias = dyn_cast<TypedefNameDecl>(D);
    return declaresSameEntity(D, &Wanted) ||
           (Alias && isa<TypedefNameDecl>(Wanted) &&
            !U.toolkit().isUserCode(D->getLocation()) &&
            U.context().hasSameType(
                Alias->getUnderlyingType(),
                cast<TypedefNameDecl>(Wanted).getUnderlyingType()));
  };
  // `float real = ...;` in an inactive branch of the function.
  const auto MayHide = [&](const InactiveCode::Mention &M) {
    return F.decl().getSourceRange().fullyContains(M.In->Range) &&
           !Wanted.getParentFunctionOrMethod() && !M.near(-1).name().empty() &&
           M.near(1).isOneOf(tok::equal, tok::semi, tok::comma, tok::l_square);
  };
  return !Found.empty() && llvm::all_of(Found, IsWanted) &&
         !isTemplateParameter(F.decl(), Parts.front()) &&
         llvm::none_of(U.get<InactiveCode>().mentionsOf(Parts.front()),
                       MayHide) &&
         llvm::none_of(Parts, [&](StringRef Part) {
           return macroAt(U, Part, At.getBeginLoc());
         });
}

void requireLibraryName(Unit &U, const Function &F, const Stmt &At,
                        StringRef Name, Fix &Edits) {
  const MacroInfo *Macro = macroAt(U, Name, At.getBeginLoc());
  // To declare the library's function again does not make it the project's.
  if ((Macro && U.toolkit().isUserCode(Macro->getDefinitionLoc())) ||
      llvm::any_of(lookUp(U, F, At, Name), [&](const NamedDecl *D) {
        return !D->getCanonicalDecl()->isImplicit() &&
               U.toolkit().isUserCode(D->getCanonicalDecl()->getLocation());
      }))
    Edits.decline("the project has its own '" + Name + "'");
}

Scope scopeOf(Unit &U, const Function &F, const Stmt &At,
              ArrayRef<StringRef> Name) {
  const Declarations Found = lookUp(U, F, At, Name);
  if (Found.empty())
    return Scope::Undeclared;
  const NamedDecl &D = *Found.front();
  const DeclContext *Home = D.getParentFunctionOrMethod();
  const auto *Method = dyn_cast<CXXMethodDecl>(&F.decl());
  // A lambda may not capture it, and a static method has no object.
  if (D.isCXXInstanceMember()
          ? !Method || !Method->isInstance() || F.enclosing()
          : Home && Home != &F.decl())
    return Scope::Undeclared;
  return Name.size() == 1 && (Home || D.isCXXClassMember())
             ? Scope::LocalOrMember
             : Scope::File;
}

} // namespace cuda_tidy
