#include "precision/FloatSpelling.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Syntax.h"
#include "fix/Scopes.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_tidy {

using Node = DoubleExpression::Node;

static bool isFloat(QualType Type) {
  return !Type.isNull() && Type->isSpecificBuiltinType(BuiltinType::Float);
}

/// The template that the code of \p F comes from, or null.
static const FunctionDecl *patternOf(const Function &F) {
  for (const Function *Outer = &F; Outer; Outer = Outer->enclosing())
    if (const auto *Pattern = Outer->decl().getTemplateInstantiationPattern())
      return Pattern;
  return nullptr;
}

namespace {

/// Caches lookups in scopes and templates, which findings would repeat.
class Surroundings {
public:
  explicit Surroundings(Unit &) {}

  /// What the user has declared as \p Name directly in \p Scope.
  ArrayRef<const NamedDecl *> declared(const DeclContext &Scope,
                                       StringRef Name) {
    const auto [Entry, IsNew] = Scopes.try_emplace(&Scope);
    if (IsNew)
      for (const Decl *D : Scope.noload_decls())
        if (const auto *Named = dyn_cast<NamedDecl>(D);
            Named && Named->getIdentifier())
          Entry->second[Named->getName()].push_back(Named);
    return Entry->second[Name];
  }

  /// Whether the expression that \p Pattern has at \p Range has no type yet.
  bool isDependent(const FunctionDecl &Pattern, SourceRange Range) {
    const auto [Entry, IsNew] = Dependent.try_emplace(&Pattern);
    if (IsNew)
      walk(Pattern.getBody(), [&ByEnd = Entry->second](const Stmt &S) {
        if (isa<Expr>(S) && cast<Expr>(S).isTypeDependent())
          ByEnd[S.getEndLoc()].push_back(&S);
        return true;
      });
    return llvm::any_of(Entry->second[Range.getEnd()], [&](const Stmt *S) {
      return S->getBeginLoc() == Range.getBegin();
    });
  }

private:
  llvm::DenseMap<const DeclContext *,
                 llvm::StringMap<SmallVector<const NamedDecl *, 1>>>
      Scopes;
  /// By their ends, as the start of a long sum takes long to find.
  llvm::DenseMap<const FunctionDecl *,
                 llvm::DenseMap<SourceLocation, SmallVector<const Stmt *, 1>>>
      Dependent;
};

/// The names that the source gives to the floats of one occurrence.
class NameCollector {
public:
  NameCollector(Unit &U, const Occurrence &At)
      : U(U), At(At),
        Here(U.sources().getExpansionLoc(At.Expression.Origin->getExprLoc())) {
    add(At.Expression.ResultType);
    for (const Node &N : At.Expression.Nodes)
      if (N.What == Node::Widened && isFloat(N.E->getType()))
        addFrom(*N.E);
  }

  TypeNames Names;

private:
  /// Whether the expression may use \p Name, which is declared at \p Loc. An
  /// instantiation also meets names that only its own arguments bring along.
  bool isKnown(StringRef Name, SourceLocation Loc) const {
    const SourceManager &SM = U.sources();
    if (!SM.isBeforeInTranslationUnit(SM.getExpansionLoc(Loc), Here))
      return false;
    const FunctionDecl *Pattern = patternOf(*At.In);
    return !Pattern || SM.isInMainFile(Here) ||
           U.edits().text(Pattern->getSourceRange()).contains(Name);
  }

  /// How the expression can name \p Alias; empty if it cannot.
  StringRef nameOf(const TypedefNameDecl &Alias) const {
    const DeclContext *Home = Alias.getDeclContext()->getRedeclContext();
    if (!U.toolkit().isUserCode(Alias.getLocation()) || Alias.isTemplated() ||
        (Home->isFileContext() &&
         !isKnown(Alias.getName(), Alias.getLocation())))
      return "";
    StringRef Name = Alias.getName();
    if (!Home->Encloses(&At.In->decl())) {
      if (!Home->isFileContext())
        return "";
      PrintingPolicy Policy = U.context().getPrintingPolicy();
      Policy.SuppressUnwrittenScope = true;
      std::string Qualified;
      llvm::raw_string_ostream Out(Qualified);
      Alias.printQualifiedName(Out, Policy);
      Name = U.context().Idents.get(Qualified).getName();
    }
    return resolvesTo(U, *At.In, *At.Expression.Origin, Name, Alias) ? Name
                                                                     : "";
  }

  void add(QualType Type) {
    if (!isFloat(Type))
      return;
    for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
         Alias = Alias->desugar()->getAs<TypedefType>()) {
      if (const StringRef Name = nameOf(*Alias->getDecl()); !Name.empty()) {
        Names.insert({Name, QualType(Alias, 0)});
        return;
      }
    }
    if (const auto *Parameter = Type->getAs<SubstTemplateTypeParmType>()) {
      const StringRef Name = Parameter->getReplacedParameter()->getName();
      if (isFloat(templateParameters(At.In->decl()).lookup(Name)))
        Names.insert({Name, Type});
    }
  }

  /// `#define REAL float`, then `REAL x`.
  void addMacro(SourceLocation TypeLoc) {
    if (!TypeLoc.isMacroID() || !U.edits().isInFile(TypeLoc))
      return;
    const StringRef Name = U.edits().text(TypeLoc);
    const MacroInfo *Macro = macroAt(U, Name, Here);
    if (Macro && Macro->getNumTokens() == 1 &&
        Macro->tokens()[0].is(tok::kw_float) &&
        isKnown(Name, Macro->getDefinitionLoc()))
      Names.insert({Name, U.context().FloatTy});
  }

  void addFrom(const Expr &Operand) {
    walk(&Operand, [&](const Stmt &S) {
      const auto *E = dyn_cast<Expr>(&S);
      if (!E)
        return false;
      add(E->getType());
      if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E)) {
        addMacro(Cast->getTypeInfoAsWritten()->getTypeLoc().getBeginLoc());
        return false;
      }
      if (isa<DeclRefExpr, MemberExpr>(E))
        if (const auto *D = dyn_cast_or_null<DeclaratorDecl>(
                E->getReferencedDeclOfCallee()))
          addMacro(D->getTypeSpecStartLoc());
      return true;
    });
  }

  Unit &U;
  const Occurrence &At;
  const SourceLocation Here;
};

} // namespace

/// Whether the template leaves the type of a float operand open.
static bool hasDependentOperand(Unit &U, const Occurrence &At) {
  const FunctionDecl *Pattern = patternOf(*At.In);
  return Pattern && llvm::any_of(At.Expression.Nodes, [&](const Node &N) {
           return N.What == Node::Widened && isFloat(N.E->getType()) &&
                  U.get<Surroundings>().isDependent(*Pattern,
                                                    N.E->getSourceRange());
         });
}

/// What \p Name stands for in \p At; null if that is not known.
static QualType meaningOf(Unit &U, StringRef Name, const Occurrence &At,
                          QualType InReported) {
  if (const QualType T = templateParameters(At.In->decl()).lookup(Name);
      !T.isNull())
    return T;
  const auto *Alias = InReported->getAs<TypedefType>();
  if (!Alias ||
      Alias->getDecl()->getDeclContext()->getRedeclContext()->isFileContext())
    return InReported;
  for (const DeclContext *Scope = &At.In->decl(); !Scope->isFileContext();
       Scope = Scope->getParent())
    for (const Decl *D : U.get<Surroundings>().declared(*Scope, Name))
      if (const auto *Same = dyn_cast<TypedefNameDecl>(D))
        return Same->getUnderlyingType();
  return {};
}

std::optional<FloatSpelling> floatSpelling(Unit &U, const Occurrence &Reported,
                                           ArrayRef<Occurrence> Site) {
  const bool IsAlsoDouble = llvm::any_of(
      Site, [](const Occurrence &O) { return O.Expression.isOnPurpose(); });
  TypeNames Candidates = NameCollector(U, Reported).Names;
  if (IsAlsoDouble || (Candidates.empty() && hasDependentOperand(U, Reported)))
    for (const auto &Parameter : templateParameters(Reported.In->decl()))
      Candidates.insert(Parameter);

  for (const auto &Candidate : Candidates)
    if (llvm::all_of(Site, [&](const Occurrence &O) {
          const QualType Type =
              meaningOf(U, Candidate.first, O, Candidate.second);
          return !Type.isNull() &&
                 Type->isSpecificBuiltinType(O.Expression.isOnPurpose()
                                                 ? BuiltinType::Double
                                                 : BuiltinType::Float);
        }))
      return {{Candidate.first, Candidate.second}};
  if (IsAlsoDouble)
    return std::nullopt;
  return {{"float", U.context().FloatTy}};
}

} // namespace cuda_tidy
