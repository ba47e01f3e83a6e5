#include "precision/FloatSpelling.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {

using Node = DoubleExpression::Node;
using TypeNames = llvm::SmallMapVector<StringRef, QualType, 4>;

static bool isFloat(QualType Type) {
  return !Type.isNull() && Type->isSpecificBuiltinType(BuiltinType::Float);
}

static void addParameters(TypeNames &Names, const TemplateParameterList &List,
                          ArrayRef<TemplateArgument> Arguments) {
  for (const auto [Parameter, Argument] : llvm::zip(List, Arguments))
    if (Argument.getKind() == TemplateArgument::Type &&
        Parameter->getIdentifier() && !Parameter->isImplicit())
      Names.insert({Parameter->getName(), Argument.getAsType()});
}

/// The template parameters in scope, under the names that the body uses.
static TypeNames templateParameters(const FunctionDecl &Decl) {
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

namespace {

/// The names that the source gives to the floats of one occurrence.
class NameCollector {
public:
  NameCollector(Unit &U, const Occurrence &At) : U(U), At(At) {
    add(At.Expression.ResultType);
    for (const Node &N : At.Expression.Nodes)
      if (N.What == Node::Widened && isFloat(N.E->getType()))
        addFrom(*N.E);
  }

  TypeNames Names;

private:
  void add(QualType Type) {
    if (!isFloat(Type))
      return;
    const auto *Alias = Type->getAs<TypedefType>();
    if (Alias && U.toolkit().isUserCode(Alias->getDecl()->getLocation()) &&
        Alias->getDecl()->getDeclContext()->getRedeclContext()->Encloses(
            &At.In->decl())) {
      Names.insert({Alias->getDecl()->getName(), Type});
    } else if (const auto *Parameter =
                   Type->getAs<SubstTemplateTypeParmType>()) {
      const StringRef Name = Parameter->getReplacedParameter()->getName();
      if (isFloat(templateParameters(At.In->decl()).lookup(Name)))
        Names.insert({Name, Type});
    }
  }

  /// `#define REAL float`, then `REAL x`.
  void addMacro(const DeclaratorDecl &D, QualType Type) {
    const SourceLocation Loc = D.getTypeSpecStartLoc();
    if (!Loc.isMacroID() || !U.edits().isInFile(Loc))
      return;
    const StringRef Name = U.edits().text(Loc);
    const MacroInfo *Macro =
        U.preprocessor().getMacroInfo(U.preprocessor().getIdentifierInfo(Name));
    if (Macro && Macro->getNumTokens() == 1 &&
        Macro->tokens()[0].is(tok::kw_float))
      Names.insert({Name, Type});
  }

  void addFrom(const Expr &Operand) {
    SmallVector<const Stmt *> Pending{&Operand};
    while (!Pending.empty()) {
      const auto *E = dyn_cast_or_null<Expr>(Pending.pop_back_val());
      if (!E)
        continue;
      add(E->getType());
      if (const auto *Name = dyn_cast<DeclRefExpr>(E))
        if (const auto *D = dyn_cast<VarDecl>(Name->getDecl()))
          addMacro(*D, Operand.getType());
      if (!isa<ExplicitCastExpr>(E))
        llvm::append_range(Pending, E->children());
    }
  }

  Unit &U;
  const Occurrence &At;
};

} // namespace

/// Whether the template leaves the type of a float operand open.
static bool hasDependentOperand(const Occurrence &At) {
  const FunctionDecl *Pattern = At.In->decl().getTemplateInstantiationPattern();
  const Function *Outer = At.In;
  while (!Pattern && (Outer = Outer->enclosing()))
    Pattern = Outer->decl().getTemplateInstantiationPattern();
  if (!Pattern)
    return false;
  llvm::DenseSet<SourceRange> Operands;
  for (const Node &N : At.Expression.Nodes)
    if (N.What == Node::Widened && isFloat(N.E->getType()))
      Operands.insert(N.E->getSourceRange());
  SmallVector<const Stmt *> Pending{Pattern->getBody()};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    if (isa<Expr>(S) && cast<Expr>(S)->isTypeDependent() &&
        Operands.contains(S->getSourceRange()))
      return true;
    llvm::append_range(Pending, S->children());
  }
  return false;
}

/// What \p Name stands for in \p At; null if that is not known.
static QualType meaningOf(StringRef Name, const Occurrence &At,
                          QualType InReported) {
  if (const QualType T = templateParameters(At.In->decl()).lookup(Name);
      !T.isNull())
    return T;
  const auto *Alias = InReported->getAs<TypedefType>();
  if (!Alias || Alias->getDecl()->getDeclContext()->isFileContext())
    return InReported;
  for (const DeclContext *Scope = &At.In->decl(); !Scope->isFileContext();
       Scope = Scope->getParent())
    for (const Decl *D : Scope->decls())
      if (const auto *Same = dyn_cast<TypedefNameDecl>(D))
        if (Same->getName() == Name)
          return Same->getUnderlyingType();
  return {};
}

std::optional<std::string> floatSpelling(Unit &U, const Occurrence &Reported,
                                         ArrayRef<Occurrence> Site) {
  const bool IsAlsoDouble = llvm::any_of(
      Site, [](const Occurrence &O) { return O.Expression.isOnPurpose(); });
  TypeNames Candidates = NameCollector(U, Reported).Names;
  if (IsAlsoDouble || (Candidates.empty() && hasDependentOperand(Reported)))
    for (const auto &Parameter : templateParameters(Reported.In->decl()))
      Candidates.insert(Parameter);

  for (const auto &Candidate : Candidates)
    if (llvm::all_of(Site, [&](const Occurrence &O) {
          const QualType Type = meaningOf(Candidate.first, O, Candidate.second);
          return !Type.isNull() &&
                 Type->isSpecificBuiltinType(O.Expression.isOnPurpose()
                                                 ? BuiltinType::Double
                                                 : BuiltinType::Float);
        }))
      return Candidate.first.str();
  if (IsAlsoDouble)
    return std::nullopt;
  return "float";
}

} // namespace cuda_tidy
