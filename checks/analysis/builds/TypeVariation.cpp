#include "analysis/builds/TypeVariation.h"
#include "analysis/code/Names.h"
#include "analysis/code/Nests.h"
#include "analysis/code/Syntax.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuda_tidy {

using Mention = InactiveCode::Mention;

namespace {

/// For each template, where it writes a name or a cast whose type is left open.
class DependentNames {
public:
  explicit DependentNames(Unit &) {}

  bool has(const FunctionDecl &Pattern, SourceLocation End) {
    const auto [Entry, IsNew] = Known.try_emplace(&Pattern);
    if (IsNew)
      read(Pattern, Entry->second);
    return Entry->second.contains(End);
  }

private:
  static void read(const FunctionDecl &Pattern,
                   llvm::DenseSet<SourceLocation> &Ends) {
    const auto Visit = [&](const Stmt &S) {
      if (const auto *Locals = dyn_cast<DeclStmt>(&S))
        for (const Decl *D : Locals->decls())
          if (isa<VarDecl>(D) && cast<VarDecl>(D)->getType()->isDependentType())
            Ends.insert(D->getLocation());
      const auto *Overloads = dyn_cast<OverloadExpr>(&S);
      // A plain function's name is open only if one of its arguments is.
      if (Overloads ? Overloads->hasExplicitTemplateArgs() ||
                          isa<UnresolvedMemberExpr>(S)
                    : isa<DeclRefExpr, MemberExpr, CXXDependentScopeMemberExpr,
                          DependentScopeDeclRefExpr, ExplicitCastExpr,
                          CXXUnresolvedConstructExpr>(S) &&
                          cast<Expr>(S)
                              .getType()
                              ->getBaseElementTypeUnsafe()
                              ->isDependentType())
        Ends.insert(S.getEndLoc());
      return true;
    };
    walk(Pattern.getBody(), Visit);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Pattern))
      for (const CXXCtorInitializer *Member : Constructor->inits())
        walk(Member->getInit(), Visit);
  }

  llvm::DenseMap<const FunctionDecl *, llvm::DenseSet<SourceLocation>> Known;
};

} // namespace

bool isSharedTemplate(Unit &U, const Function &F) {
  return F.isInstantiated() && U.headers().isShared(F.decl().getBodyRBrace());
}

static bool isPrecision(const RawToken &Tok) {
  return Tok.name() == "float" || Tok.name() == "double";
}

static bool isPrecision(const MacroInfo &Macro) {
  return Macro.getNumTokens() == 1 &&
         Macro.tokens()[0].isOneOf(tok::kw_float, tok::kw_double);
}

/// Whether `typedef double M;`, `using M = double;` or `#define M double`.
static bool declaresPrecision(const Mention &M) {
  if (M.follows("define"))
    return isPrecision(M.near(1)) &&
           (M.near(2).isAtStartOfLine() || M.near(2).isEnd());
  return (M.near(-2).name() == "typedef" && isPrecision(M.near(-1))) ||
         (M.near(-1).name() == "using" && isPrecision(M.near(2)) &&
          M.near(3).is(tok::semi));
}

/// Tells `typedef double real;` and `struct vec {` from the use in `real x;`.
static bool declaresType(const Mention &M) {
  return M.follows("define") || M.near(-1).name() == "using" ||
         M.near(1).isOneOf(tok::semi, tok::l_brace, tok::colon);
}

TypeVariation::TypeVariation(Unit &U, const Function &F, SourceLocation Use)
    : U(U), Inactive(U.get<InactiveCode>()), F(F),
      Use(U.sources().getExpansionLoc(Use)) {}

void TypeVariation::addReplacements(StringRef Name, SourceLocation Declared,
                                    bool IsType, StringRef SameType) {
  if (!U.headers().alwaysSees(Use, Declared))
    FromIncluder = Name;
  for (const InactiveCode::Branch &Taken :
       Inactive.conditionsOf(Declared, Use)) {
    if (Inactive.hasIncludingRival(Taken))
      Switches.push_back({Name, Taken.ChainBegin, false});
    // Types are also chosen by chains of their own: `#ifdef SP`, `#ifdef DP`.
    for (const Mention &M : Inactive.mentionsOf(Name))
      if (IsType ? declaresType(M)
                 : M.In->ChainBegin == Taken.ChainBegin &&
                       (SameType.empty() || M.near(-1).name() != SameType))
        Switches.push_back({Name, Taken.ChainBegin, declaresPrecision(M)});
    // `#ifndef HAVE_VEC` gives way to what another build includes before it.
    if (IsType && Inactive.testsForAbsence(Taken) &&
        llvm::any_of(Inactive.mentionsOf("include"), [&](const Mention &M) {
          return M.near(1).is(tok::string_literal) &&
                 U.sources().isBeforeInTranslationUnit(M.In->ChainBegin,
                                                       Taken.ChainBegin);
        }))
      Switches.push_back({Name, Taken.ChainBegin, false});
  }
}

void TypeVariation::addMacro(StringRef Name) {
  const MacroInfo *Macro = macroAt(U, Name, Use);
  if (Macro && !Seen.insert(Macro).second)
    return;
  for (const Mention &M : Inactive.mentionsOf(Name))
    if (M.follows("define") &&
        (!Macro || U.toolkit().isUserCode(Macro->getDefinitionLoc())))
      Switches.push_back({Name, M.In->ChainBegin, declaresPrecision(M)});
  if (!Macro || !U.toolkit().isUserCode(Macro->getDefinitionLoc()))
    return;
  const SourceLocation Home = Macro->getDefinitionLoc();
  // A number from the command has its type in every build, as `-DSIZE=256`.
  if (Inactive.isSetByCommand(Name, *Macro) &&
      llvm::any_of(Macro->tokens(),
                   [](const Token &Tok) { return Tok.getIdentifierInfo(); })) {
    Switches.push_back({Name, Home, isPrecision(*Macro)});
    if (U.headers().isShared(Use))
      FromIncluder = Name;
  } else if (!U.sources().isWrittenInCommandLineFile(Home)) {
    addReplacements(Name, Home, /*IsType=*/true);
  }
  for (const Token &Tok : Macro->tokens())
    if (Tok.is(tok::identifier))
      addMacro(Tok.getIdentifierInfo()->getName());
}

void TypeVariation::addText(SourceRange Text) {
  const SourceManager &SM = U.sources();
  // Of a macro's argument, only the argument.
  const SourceLocation Begin = SM.getFileLoc(Text.getBegin());
  if (Text.isInvalid() || !U.toolkit().isUserCode(Begin))
    return;
  RawTokens Tokens({Begin, SM.getFileLoc(Text.getEnd()).getLocWithOffset(1)},
                   SM, U.context().getLangOpts());
  for (RawToken Tok = Tokens.next(); !Tok.isEnd(); Tok = Tokens.next())
    if (!Tok.name().empty())
      addMacro(Tok.name());
}

void TypeVariation::addWritten(const TypeSourceInfo *Written) {
  if (!Written)
    return;
  add(Written->getType());
  // The sizes of arrays and the parameters of functions play no part.
  TypeLoc Specifier = Written->getTypeLoc();
  while (const TypeLoc Inner = Specifier.getNextTypeLoc())
    Specifier = Inner;
  addText(Specifier.getSourceRange());
}

void TypeVariation::add(QualType Type) {
  while (!Type.isNull()) {
    const clang::Type *Plain = Type.getTypePtr();
    if (const auto *Alias = dyn_cast<TypedefType>(Plain))
      addDecl(Alias->getDecl());
    else if (const auto *Class = dyn_cast<TagType>(Plain))
      addDecl(Class->getAsTagDecl());
    else if (const auto *Template = dyn_cast<TemplateSpecializationType>(Plain))
      for (const TemplateArgument &Argument : Template->template_arguments())
        if (Argument.getKind() == TemplateArgument::Type)
          add(Argument.getAsType());
    Type = innerTypeOf(*Plain);
  }
}

void TypeVariation::addDecl(const NamedDecl *D) {
  if (!D || !U.toolkit().isUserCode(D->getLocation()) || !Seen.insert(D).second)
    return;
  const StringRef Name = nameOf(D);
  const auto *Value = dyn_cast<VarDecl>(D);
  // A flag may choose a type, as in `conditional_t<UseDouble, ...>`.
  const bool IsNumber = Value && isa<BuiltinType>(Value->getType()) &&
                        Value->getType()->isIntegerType() &&
                        !Value->getType()->isBooleanType();
  addReplacements(Name, D->getLocation(), isa<TypeDecl>(D),
                  IsNumber ? U.edits().text(Value->getTypeSpecStartLoc()) : "");
  if (const auto *Type = dyn_cast<TypeDecl>(D))
    addNamespaceRivals(*Type);
  SourceLocation TypeStart;
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(D)) {
    addWritten(Alias->getTypeSourceInfo());
    const TypeLoc Written = Alias->getTypeSourceInfo()->getTypeLoc();
    TypeStart = Written.getBeginLoc();
    if (TypeStart.isFileID())
      addNamesIn({TypeStart, U.sources(), U.context().getLangOpts()},
                 *D->getDeclContext());
  } else if (const auto *Object = dyn_cast<DeclaratorDecl>(D)) {
    addWritten(Object->getTypeSourceInfo());
    TypeStart = Object->getTypeSpecStartLoc();
  }
  // The branches may hold the type alone, with the name after the `#endif`.
  for (const InactiveCode::Branch &Taken :
       Inactive.conditionsOf(TypeStart, D->getLocation()))
    Switches.push_back({Name, Taken.ChainBegin, false});
  if (const auto *Part = dyn_cast<BindingDecl>(D); Part && Part->getBinding())
    add(*Part->getBinding());
  if (Value && Value->getInit() && Value->getType()->getContainedAutoType())
    add(*Value->getInit());
  else if (Value && Value->getInit() && !Value->hasLocalStorage() &&
           Value->getType()->isBooleanType())
    addText(Value->getInit()->getSourceRange());
  if (const Function *Callee = U.code().find(D->getAsFunction());
      Callee && Callee->decl().getDeclaredReturnType()->getContainedAutoType())
    for (const Stmt *S : Callee->statementsOf<ReturnStmt>())
      if (const Expr *Result = cast<ReturnStmt>(S)->getRetValue())
        add(*Result);
}

/// The types and flags that the rest of a declaration names, where the AST
/// keeps no trace of them.
void TypeVariation::addNamesIn(RawTokens Text, const DeclContext &Scope) {
  for (RawToken Tok = Text.next();
       !Tok.isOneOf(tok::semi, tok::l_brace, tok::eof); Tok = Text.next()) {
    if (Tok.name().empty())
      continue;
    if (isa<FunctionDecl>(Scope))
      addMacro(Tok.name());
    for (const DeclContext *In = &Scope; In; In = In->getParent())
      if (In->isFileContext())
        for (const NamedDecl *D :
             In->lookup(&U.context().Idents.get(Tok.name())))
          if (isa<TypeDecl>(D) ||
              (isa<VarDecl>(D) && cast<VarDecl>(D)->getType()->isBooleanType()))
            addDecl(D);
  }
}

/// Another build may say `using namespace` of one with the same names.
void TypeVariation::addNamespaceRivals(const TypeDecl &D) {
  const auto *Home = dyn_cast<NamespaceDecl>(D.getDeclContext());
  if (!Home || !D.getIdentifier())
    return;
  for (const Mention &M : Inactive.mentionsOf("namespace")) {
    const RawToken Named = M.near(M.near(2).is(tok::equal) ? 3 : 1);
    if (Named.name().empty() || Named.name() == Home->getName())
      continue;
    for (const NamedDecl *Other : Home->getParent()->getRedeclContext()->lookup(
             &U.context().Idents.get(Named.name())))
      if (const auto *Rival = dyn_cast<NamespaceDecl>(Other);
          Rival && !Rival->lookup(D.getDeclName()).empty())
        Switches.push_back({D.getName(), M.In->ChainBegin, false});
  }
}

/// Whether the types of the arguments choose the function that \p Call calls.
static bool isChosenByArguments(const CallExpr &Call) {
  const auto *Name = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreImpCasts());
  const FunctionDecl *Callee = Call.getDirectCallee();
  return !Name || !Callee || Name->hadMultipleCandidates() ||
         Callee->isTemplateInstantiation() || Callee->isOverloadedOperator();
}

void TypeVariation::addOperand(const Expr &E,
                               SmallVectorImpl<const Expr *> &Parts) {
  ArrayRef<TemplateArgumentLoc> Arguments;
  if (isa<DeclRefExpr, MemberExpr, ExplicitCastExpr, CXXTemporaryObjectExpr>(E))
    checkDependence(E.getEndLoc());
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E)) {
    addDecl(Name->getDecl());
    Arguments = Name->template_arguments();
  } else if (const auto *Member = dyn_cast<MemberExpr>(&E)) {
    addDecl(Member->getMemberDecl());
    Arguments = Member->template_arguments();
    Parts.push_back(Member->getBase());
  } else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&E)) {
    addWritten(Cast->getTypeInfoAsWritten());
  } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E)) {
    Parts.push_back(Element->getBase());
  } else if (const auto *Select = dyn_cast<ConditionalOperator>(&E)) {
    Parts.append({Select->getTrueExpr(), Select->getFalseExpr()});
  } else if (const auto *Call = dyn_cast<CallExpr>(&E)) {
    Parts.push_back(Call->getCallee());
    if (isChosenByArguments(*Call))
      llvm::append_range(Parts, Call->arguments());
  } else if (!isa<UnaryExprOrTypeTraitExpr, LambdaExpr>(E)) {
    for (const Stmt *Part : E.children())
      if (isa_and_nonnull<Expr>(Part))
        Parts.push_back(cast<Expr>(Part));
  }
  // A macro may stand for another constant or variable.
  if (isa<DeclRefExpr, FloatingLiteral>(E) && E.getExprLoc().isMacroID())
    addText(E.getExprLoc());
  for (const TemplateArgumentLoc &Argument : Arguments)
    if (Argument.getArgument().getKind() == TemplateArgument::Type)
      addWritten(Argument.getTypeSourceInfo());
}

void TypeVariation::add(const Expr &E) {
  SmallVector<const Expr *> Pending{&E};
  while (!Pending.empty())
    addOperand(*Pending.pop_back_val(), Pending);
}

void TypeVariation::addReceiver(const Expr &E) {
  const Stmt *Value = &E, *User = F.parent(Value);
  for (; isa_and_nonnull<ImplicitCastExpr, ParenExpr, FullExpr,
                         MaterializeTemporaryExpr>(User);
       User = F.parent(User))
    Value = User;
  const FunctionDecl *Pattern = F.decl().getTemplateInstantiationPattern();
  if (const auto *Locals = dyn_cast_or_null<DeclStmt>(User)) {
    for (const Decl *D : Locals->decls())
      if (const auto *V = dyn_cast<VarDecl>(D); V && V->getInit() == Value) {
        addDecl(V);
        checkDependence(V->getLocation());
      }
  } else if (isa_and_nonnull<ReturnStmt>(User)) {
    addWritten(F.decl().getTypeSourceInfo());
    if (Pattern && Pattern->getReturnType()->isDependentType())
      addTemplateArguments();
  } else if (const auto *Call = dyn_cast_or_null<CallExpr>(User)) {
    add(*Call);
    if (const FunctionDecl *Callee = Call->getDirectCallee())
      for (const auto [Argument, Parameter] :
           llvm::zip(explicitArguments(*Call), Callee->parameters()))
        if (Argument == Value)
          addWritten(Parameter->getTypeSourceInfo());
  } else if (!User ||
             isa<InitListExpr, CXXConstructExpr, CXXDefaultInitExpr>(User)) {
    // It sets a member, whose declaration the expression does not name.
    add(cast<Expr>(Value)->getType());
    if (User)
      add(cast<Expr>(User)->getType());
    addTemplateArguments();
  } else if (isa<BinaryOperator, ExplicitCastExpr>(User) &&
             !E.getType()->isBooleanType()) {
    add(*cast<Expr>(User));
  }
}

void TypeVariation::checkDependence(SourceLocation Loc) {
  for (const Function *In = &F; In && !IsDependent; In = In->enclosing())
    if (const FunctionDecl *Pattern =
            In->decl().getTemplateInstantiationPattern();
        Pattern && U.get<DependentNames>().has(*Pattern, Loc))
      addTemplateArguments();
}

void TypeVariation::addTemplateArguments() {
  IsDependent |= F.isInstantiated();
  addInstantiation(F);
}

void TypeVariation::addArgumentsOfCallers() {
  CountsInactiveCalls = false;
  addInstantiation(F);
}

void TypeVariation::addInstantiation(const Function &Of) {
  if (!Of.isInstantiated() || !Seen.insert(&Of).second)
    return;
  if (Of.enclosing())
    addInstantiation(*Of.enclosing());
  const FunctionDecl &Decl = Of.decl();
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(Decl.getDeclContext());
  for (const StringRef Name :
       {Decl.getPrimaryTemplate() ? nameOf(&Decl) : "", nameOf(Class)})
    for (const Mention &M : Inactive.mentionsOf(Name))
      if (CountsInactiveCalls)
        Switches.push_back({Name, M.In->ChainBegin, M.namesPrecision()});

  if (Decl.getTemplateSpecializationKind() ==
          TSK_ExplicitInstantiationDefinition &&
      Decl.getPointOfInstantiation().isValid()) {
    // `template void scale<real>(real *);` leaves no node that names `real`.
    addNamesIn({U.sources().getExpansionLoc(Decl.getPointOfInstantiation()),
                U.sources(), U.context().getLangOpts()},
               Decl);
  }
  for (const cuda_tidy::Use &By : Of.uses()) {
    const Stmt *Call = By.At;
    while (isa_and_nonnull<DeclRefExpr, MemberExpr, ImplicitCastExpr>(Call))
      Call = By.In->parent(Call);
    if (!isa<LambdaExpr>(By.At))
      add(isa_and_nonnull<CallExpr>(Call) ? *cast<Expr>(Call) : *By.At);
    addInstantiation(*By.In);
  }
}

bool TypeVariation::follows(const TypeVariation &Other) const {
  return llvm::all_of(Other.Switches, [&](const Switch &S) {
    return llvm::any_of(
        Switches, [&](const Switch &Own) { return Own.Chain == S.Chain; });
  });
}

void TypeVariation::constrain(Fix &Edits, StringRef Precision,
                              const TypeVariation *OfPrecision) const {
  const auto Decline = [&](const Switch &S) {
    Edits.decline("another build may have other types here, through '" +
                  S.Name + "'");
  };
  if (!Switches.empty() && !(OfPrecision && OfPrecision->follows(*this)))
    Decline(Switches.front());
  if (OfPrecision)
    for (const Switch &S : OfPrecision->Switches)
      if (!S.IsPrecision)
        Decline(S);

  Edits.restOnTypes(Precision);
  for (const TypeVariation *Each : {this, OfPrecision}) {
    if (Each && Each->IsDependent && isSharedTemplate(U, F))
      Edits.holdBack("other files may use this template with other types");
    // `#include "kernels.cu"`
    else if (Each && Each->IsDependent && F.isInstantiated())
      Edits.addHazard(llvm::sys::path::filename(
                          U.sources().getFilename(
                              U.sources().getFileLoc(F.decl().getLocation())))
                              .str() +
                          '"',
                      nameOf(&outermostOf(F).decl()));
    if (Each && !Each->FromIncluder.empty())
      Edits.holdBack("other files that include this header may give '" +
                     Each->FromIncluder + "' another type");
  }
}

} // namespace cuda_tidy
