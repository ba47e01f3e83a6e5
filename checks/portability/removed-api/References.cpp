#include "portability/removed-api/References.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Names.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cuda_tidy {

std::optional<unsigned> referenceArgumentOf(StringRef Name) {
  return llvm::StringSwitch<std::optional<unsigned>>(Name)
      .Cases({"cudaBindTexture", "cudaBindTexture2D"}, 1)
      .Cases({"cudaBindTextureToArray", "cudaBindTextureToMipmappedArray",
              "cudaBindSurfaceToArray", "cudaUnbindTexture"},
             0)
      .Default(std::nullopt);
}

bool concernsReferences(const RemovedApi &Api) {
  return Api.Kind == RemovedApi::Template || Api.Name == "textureReference" ||
         referenceArgumentOf(Api.Name);
}

/// Finds the declarations, and then the names that stand for them.
class References::Reader : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Reader(References &Out) : Out(Out), SM(Out.U.sources()) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitVarDecl(const VarDecl *D) override {
    const QualType Type = D->getType().getNonReferenceType();
    const auto *Dependent = Type->getAs<TemplateSpecializationType>();
    const NamedDecl *Class = Type->getAsCXXRecordDecl();
    if (!Class && Dependent)
      Class = Dependent->getTemplateName().getAsTemplateDecl();
    // A header for host code may only declare the base of all references.
    const bool IsOfBase = nameOf(Class) == "textureReference" &&
                          isa<ParmVarDecl>(D) &&
                          D->getType()->isReferenceType();
    if (!(IsOfBase ||
          (llvm::is_contained({"texture", "surface"}, nameOf(Class)) &&
           Out.U.toolkit().contains(Class->getLocation()))) ||
        !D->getTypeSourceInfo() || find(D))
      return true;
    TypeLoc Written = D->getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
    if (const auto Outer = Written.getAs<ReferenceTypeLoc>())
      Written = Outer.getPointeeLoc().getUnqualifiedLoc();
    Reference &New = Out.All.emplace_back(
        Reference{D, Written, Written.getAs<TemplateSpecializationTypeLoc>(),
                  nameOf(Class) == "surface", find(earlierThan(*D))});
    ByPlace[D->getLocation()] = &New;
    Out.ByName[nameOf(D)].push_back(&New);
    Out.Understood.insert(D->getLocation());
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    if (!Out.ByName.contains(nameOf(E->getDecl())))
      return true;
    auto &Meanings = Out.Named[SM.getSpellingLoc(E->getLocation())];
    if (Reference *Meant = find(E->getDecl());
        !llvm::is_contained(Meanings, Meant))
      Meanings.push_back(Meant);
    return true;
  }

  bool VisitCallExpr(const CallExpr *E) override {
    const FunctionDecl *Callee = E->getDirectCallee();
    if (!Callee || isa<CXXOperatorCallExpr>(E))
      return true;
    for (const auto [Parameter, Argument] :
         llvm::zip(Callee->parameters(), E->arguments()))
      if (const Reference *To = find(Parameter))
        if (const auto *Name =
                dyn_cast<DeclRefExpr>(Argument->IgnoreUnlessSpelledInSource()))
          Out.PassedTo[SM.getSpellingLoc(Name->getLocation())] = To;
    return true;
  }

private:
  static const VarDecl *earlierThan(const VarDecl &D) {
    const auto *Parameter = dyn_cast<ParmVarDecl>(&D);
    if (!Parameter)
      return D.getPreviousDecl();
    const auto *Owner = dyn_cast<FunctionDecl>(D.getDeclContext());
    return Owner && Owner->getPreviousDecl()
               ? Owner->getPreviousDecl()->getParamDecl(
                     Parameter->getFunctionScopeIndex())
               : nullptr;
  }

  /// An instantiation's parameter has the place of the template's.
  Reference *find(const Decl *D) const {
    return D ? ByPlace.lookup(D->getLocation()) : nullptr;
  }

  References &Out;
  const SourceManager &SM;
  llvm::DenseMap<SourceLocation, Reference *> ByPlace;
};

/// The function whose whole argument starts at \p First, and that one's index.
static std::optional<std::pair<TokenInText, unsigned>>
callAround(TokenInText First) {
  if (!First.near(-1).is("(") && !First.near(-1).is(","))
    return std::nullopt;
  unsigned Index = 0;
  TokenInText W = First;
  for (int Depth = 0; Depth >= 0;) {
    if (W.At == 0 || W.near(-1).is(";"))
      return std::nullopt;
    --W.At;
    Depth += (W->is(")") || W->is("]")) - (W->is("(") || W->is("["));
    Index += Depth == 0 && W->is(",");
  }
  // `surf2Dread<float>(s, x, y)`
  if (W.near(-1).is(">"))
    while (W.At > 0 && !W->is("<"))
      --W.At;
  if (!W.near(-1).isName())
    return std::nullopt;
  return std::pair(W.moved(-1), Index);
}

static std::optional<ReferenceUse> classify(TokenInText Name) {
  constexpr StringRef Settings[] = {"normalized",
                                    "filterMode",
                                    "addressMode",
                                    "channelDesc",
                                    "sRGB",
                                    "maxAnisotropy",
                                    "mipmapFilterMode",
                                    "mipmapLevelBias",
                                    "minMipmapLevelClamp",
                                    "maxMipmapLevelClamp",
                                    "disableTrilinearOptimization"};
  if (Name.near(1).is(".") && llvm::is_contained(Settings, Name.near(2).Text))
    return ReferenceUse{ReferenceUse::Setting, Name};
  const TokenInText First = Name.qualifier();
  const bool IsAddress = First.near(-1).is("&");
  const auto Call = callAround(First.moved(-IsAddress));
  if (!Call || !(Name.near(1).is(",") || Name.near(1).is(")")))
    return std::nullopt;
  const auto [Callee, Index] = *Call;
  if (referenceArgumentOf(Callee->Text) == Index)
    return ReferenceUse{ReferenceUse::Bind, Name, Callee};
  static const llvm::Regex Fetch(
      "^(tex(1Dfetch|2Dgather|([123]D|Cubemap)(Layered)?(Lod|Grad)?)|"
      "surf([123]D|Cubemap)(Layered)?(read|write))$");
  if (!IsAddress && Fetch.match(Callee->Text))
    return ReferenceUse{ReferenceUse::Fetch, Name, Callee};
  return std::nullopt;
}

static bool isVisibleAt(const Reference &R, SourceLocation Loc,
                        const SourceManager &SM) {
  const auto *Owner = dyn_cast<FunctionDecl>(R.Decl->getDeclContext());
  return !isa<ParmVarDecl>(R.Decl) ||
         (Owner && SM.getExpansionRange(Owner->getSourceRange())
                       .getAsRange()
                       .fullyContains(Loc));
}

/// What a name means where there is no AST: a parameter, or else a variable.
Reference *References::guess(const TextToken &Name) {
  Reference *Found = nullptr;
  for (Reference *Each : ByName[Name.Text]) {
    if (!isVisibleAt(*Each, Name.Use, U.sources()))
      continue;
    if (isa<ParmVarDecl>(Each->Decl))
      return Each;
    // Two namespaces have that name.
    if (Found && !declaresSameEntity(Found->Decl, Each->Decl))
      return nullptr;
    Found = Each;
  }
  return Found;
}

void References::addUses(ArrayRef<TextToken> Text, ArrayRef<StringRef> Hidden) {
  for (TokenInText Name{Text, 0}; Name.At < Text.size(); ++Name.At) {
    if (!ByName.contains(Name->Text) || Name.near(-1).is(".") ||
        Name.near(-1).is("->") || llvm::is_contained(Hidden, Name->Text))
      continue;
    const auto Meanings = Named.lookup(Name->Loc);
    Reference *Meant = Meanings.empty() ? guess(Name.near(0)) : Meanings[0];
    std::optional<ReferenceUse> Use = classify(Name);
    if (const Reference *Parameter = PassedTo.lookup(Name->Loc))
      Use = {ReferenceUse::Argument, Name, {}, Parameter};
    if (!Meant || !Use || Meanings.size() > 1)
      continue;
    Understood.insert(Name->Loc);
    Meant->Uses.push_back(*Use);
  }
}

void References::findOtherUses() {
  const auto Add = [&](Reference *R, SourceLocation Loc) {
    if (R && !Understood.contains(Loc) &&
        (R->OtherUse.isInvalid() || Loc < R->OtherUse))
      R->OtherUse = Loc;
  };
  for (const auto &[Loc, Meanings] : Named)
    for (Reference *R : Meanings)
      Add(R, Loc);
  for (Reference &R : All)
    for (const auto &M : U.get<InactiveCode>().mentionsOf(nameOf(R.Decl)))
      if (const SourceLocation Loc = M.near(0).getLocation();
          !M.near(-1).isOneOf(tok::period, tok::arrow) &&
          isVisibleAt(R, Loc, U.sources()))
        Add(&R, Loc);
}

References::References(Unit &U) : U(U) {
  Reader Names(*this);
  for (const Decl *D : U.code().topLevel())
    Names.TraverseDecl(D);
  const RemovedUses &Removed = U.get<RemovedUses>();
  addUses(Removed.expandedCode());
  addUses(Removed.source().code());
  for (const auto &Definitions : Removed.source().macros())
    for (const Variants::Directive &Macro : Definitions.second)
      addUses(Macro.Body,
              Macro.Parameters.value_or(llvm::SmallVector<StringRef, 2>()));
  findOtherUses();
}

} // namespace cuda_tidy
