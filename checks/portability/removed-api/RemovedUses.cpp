#include "portability/removed-api/RemovedUses.h"
#include "analysis/builds/FixConditions.h"
#include "analysis/code/Names.h"
#include "analysis/preprocessor/WrittenTokens.h"
#include "portability/removed-api/ParsedNames.h"
#include "portability/removed-api/VersionFences.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/HeaderSearch.h"
#include <set>

using namespace clang;

namespace cuda_tidy {

TokenInText TokenInText::qualifier() const {
  // After these, `::` starts a name.
  constexpr StringRef Keywords[] = {"return",  "else",     "const",   "public",
                                    "private", "typename", "typedef", "using",
                                    "new",     "struct",   "case",    "static"};
  TokenInText First = *this;
  while (First.near(-1).is("::")) {
    const TextToken Scope = First.near(-2);
    if (!Scope.isName() || llvm::is_contained(Keywords, Scope.Text))
      return First.moved(-1);
    First = First.moved(-2);
  }
  return First;
}

static bool isOldForm(const RemovedApi &Api, ArrayRef<const Expr *> Arguments,
                      const LangOptions &Language) {
  if (Arguments.size() < Api.FewestArguments ||
      Arguments.size() > Api.MostArguments)
    return false;
  const auto IsInteger = [](const Expr *E) {
    return E->getType()->isIntegralOrEnumerationType() && !isa<GNUNullExpr>(E);
  };
  const QualType Pointee =
      Arguments.back()->IgnoreImpCasts()->getType()->getPointeeType();
  switch (Api.When) {
  case RemovedApi::Always:
    return true;
  case RemovedApi::InC:
    return !Language.CPlusPlus;
  case RemovedApi::ThirdIsInteger:
    return IsInteger(Arguments[2]);
  case RemovedApi::LastIsInteger:
    return IsInteger(Arguments.back());
  case RemovedApi::LastIsCounter:
    return !Language.CPlusPlus ||
           (!Pointee.isNull() && Pointee->isIntegerType());
  }
  llvm_unreachable("unknown form");
}

/// `<float, 2, cudaReadModeElementType> name`, and not a comparison.
static bool isReferenceType(ArrayRef<TextToken> After) {
  if (After.size() < 4 || !After[0].is("<") || !After[1].isName())
    return false;
  int Depth = 0;
  for (TokenInText W{After, 0}; W.At < After.size(); ++W.At) {
    if (llvm::is_contained({";", "{", "&&", "||", "?"}, W->Text))
      return false;
    Depth += W->is("<") - W->is(">") - 2 * W->is(">>");
    // `@` stands for a name that a macro pastes together.
    if (Depth <= 0)
      return W.near(1).isName() ||
             llvm::is_contained({"&", "*", ";", ",", ")", "@"}, W.near(1).Text);
  }
  return false;
}

/// `name` in `name.`, `name[i].` or `name(i)->`, which ends \p Before.
static StringRef objectName(ArrayRef<TextToken> Before) {
  int Depth = 0;
  for (const TextToken &W : llvm::reverse(Before.drop_back())) {
    if (W.is(")") || W.is("]"))
      ++Depth;
    else if (W.is("(") || W.is("["))
      --Depth;
    else if (Depth <= 0)
      return W.Text;
  }
  return "";
}

/// Whether \p Name, at \p Loc, is a cudaDeviceProp parameter of an
/// instantiation that clang gave up on.
static bool isLostParameter(Unit &U, StringRef Name, SourceLocation Loc) {
  for (const FunctionDecl *F : U.code().failedInstantiations())
    if (const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
        Pattern && Pattern->getSourceRange().fullyContains(Loc))
      for (const ParmVarDecl *Parameter : F->parameters())
        if (Parameter->getName() == Name && isDeviceProp(Parameter->getType()))
          return true;
  return false;
}

/// Whether the namespaces that are written before \p Name may lead to \p Scope.
static bool isInScope(const ParsedNames &Parsed, TokenInText Name,
                      StringRef Scope) {
  std::string Written;
  for (TokenInText Part = Name.qualifier(); Part.At < Name.At; ++Part.At)
    if (Part->isName())
      Written += "::" + (Written.empty() &&
                                 Parsed.NamespaceAliases.contains(Part->Text)
                             ? Parsed.NamespaceAliases.lookup(Part->Text)
                             : Part->Text.str());
  // A project may wrap CUB or Thrust in a namespace of its own.
  return StringRef(Written).ends_with(("::" + Scope).str()) ||
         (Scope.consume_back(Written) && Parsed.OpenNamespaces.contains(Scope));
}

/// Whether the unit has Thrust, and none of its own includes declares \p Api.
static bool isUndeclared(Unit &U, const RemovedApi &Api) {
  Preprocessor &PP = U.preprocessor();
  if (PP.isMacroDefined(Api.suppliedMacro()))
    return true;
  const auto *Space = U.context()
                          .getTranslationUnitDecl()
                          ->lookup(PP.getIdentifierInfo(Api.scope()))
                          .find_first<NamespaceDecl>();
  // A using-directive there may bring the name, so only an error is proof.
  return Space && !U.get<FixConditions>().AreReadByDriver &&
         PP.getDiagnostics().hasErrorOccurred() &&
         Space->lookup(PP.getIdentifierInfo(Api.unqualified())).empty();
}

/// Whether each mention of \p Name is as in `device_vector<T, Name<T>> &`. The
/// unit then makes no such vector, and the default was meant. Only a template
/// is sure to have no caller that expects the old type when it is linked.
static bool onlyRefersToVectors(const ParsedNames &Parsed, TokenInText Name) {
  const StringRef Wanted = Name->Text;
  for (Name.At = 0; Name.At < Name.Text.size(); ++Name.At) {
    if (!Name->is(Wanted))
      continue;
    TokenInText Open = Name.qualifier().moved(-1), Close = Name;
    if (!Open.near(0).is(",") ||
        !Parsed.TypeParameters.contains(Name.near(2).Text))
      return false;
    const auto Nesting = [](TextToken W) {
      return W.is("<") - W.is(">") - 2 * W.is(">>");
    };
    for (int Depth = 0; Depth < 1 && Open.At > 0;)
      Depth += Nesting((Open = Open.moved(-1)).near(0));
    for (int Depth = 1; Depth > 0 && Close.At < Close.Text.size();)
      Depth += Nesting((Close = Close.moved(1)).near(0));
    if (!Open.near(-1).is("device_vector") ||
        !Close.near(Close.near(1).is("const") ? 2 : 1).is("&"))
      return false;
  }
  return true;
}

/// Holds for `x.template Sum<2>`, `Base<T>::Sum` and `decltype(x)::Sum`.
static bool mayBeInClass(const RemovedApi &Api, TokenInText Name, bool IsScoped,
                         bool IsResolved) {
  const StringRef Lead = Name.near(-2).Text;
  if (Name.near(-1).is("template"))
    return llvm::is_contained({".", "->", "::"}, Lead);
  if (IsScoped || !Name.near(-1).is("::"))
    return false;
  // Only the AST tells `x > ::name` from a template's member.
  const bool EndsArguments = Lead == ">" || Lead == ">>";
  return Api.scope().empty() ? EndsArguments && !IsResolved
                             : EndsArguments || Lead == ")";
}

static bool isUse(Unit &U, const RemovedApi &Api, TokenInText Name) {
  const ParsedNames &Parsed = U.get<ParsedNames>();
  const auto Known = Parsed.IsToolkits.find(Name->Loc);
  const bool IsResolved = Known != Parsed.IsToolkits.end();
  if (IsResolved && !Known->second)
    return false;
  // `struct textureReference;` needs nothing of the toolkit.
  if (Name.near(-1).is("struct") && Name.near(1).is(";"))
    return false;
  const bool IsMember = Name.near(-1).is(".") || Name.near(-1).is("->");
  if (Api.Kind == RemovedApi::Field) {
    const StringRef Object =
        IsMember ? objectName(Name.Text.take_front(Name.At)) : "";
    return IsResolved || (IsMember && (Parsed.Declared.lookup(Object) ||
                                       isLostParameter(U, Object, Name->Use)));
  }
  if (Api.Kind == RemovedApi::PointerField)
    return IsResolved && IsMember;
  const bool IsScoped = Name.At - Name.qualifier().At > 1;
  if (mayBeInClass(Api, Name, IsScoped, IsResolved))
    return false;
  if (IsMember || (Api.scope().empty() ? IsScoped && !IsResolved
                                       : !isInScope(Parsed, Name, Api.scope())))
    return false;
  // `Sum(v)` calls a function, which a template may find only later.
  if (Api.IsFunctor && !IsScoped && Name.near(1).is("(") &&
      !Name.near(2).is(")"))
    return false;
  // After `using namespace cub;`, a plain `max` is still the toolkit's own.
  if (!IsScoped && !Api.scope().empty() && Name.near(1).is("(") &&
      U.context()
          .getTranslationUnitDecl()
          ->lookup(U.preprocessor().getIdentifierInfo(Name->Text))
          .find_first<FunctionDecl>())
    return false;
  if (Api.Kind == RemovedApi::Template)
    return isReferenceType(Name.Text.drop_front(Name.At + 1)) &&
           (IsResolved || !Parsed.Templates.contains(Api.Name));
  if (!IsResolved && (IsScoped ? Parsed.Qualified.contains(Api.Name)
                               : Parsed.Declared.contains(Name->Text)))
    return false;
  const bool MeansDefault =
      llvm::any_of(
          removedApisNamed(Name->Text),
          [](auto *Row) { return Row->Kind == RemovedApi::OldDefault; }) &&
      onlyRefersToVectors(Parsed, Name);
  if (Api.Kind == RemovedApi::OldDefault)
    return MeansDefault;
  if (Api.Kind == RemovedApi::NeedsInclude)
    return !MeansDefault && IsScoped && !Name.near(1).is("::") &&
           isUndeclared(U, Api);
  if (Api.Kind != RemovedApi::Signature)
    return Api.Kind == RemovedApi::Plain;
  const auto Call = Parsed.Calls.find(Name->Loc);
  const bool IsGone = U.toolkit().version() >= Api.Release &&
                      !U.preprocessor().isMacroDefined(Api.suppliedMacro());
  return Call != Parsed.Calls.end() &&
         Call->second.Failed.value_or(IsGone) == IsGone &&
         isOldForm(Api, Call->second.Arguments, U.context().getLangOpts());
}

/// The names that the user declares for newer toolkits than this one alone.
static llvm::StringSet<> standIns(ArrayRef<TextToken> Text) {
  llvm::StringSet<> Names;
  for (size_t At = 1; At < Text.size(); ++At)
    if (!Text[At].IsRead &&
        llvm::is_contained(
            {"cudaError_t", "cudaError", "CUresult", "auto", "using", "struct"},
            Text[At - 1].Text))
      Names.insert(Text[At].Text);
  return Names;
}

/// The releases that removed a name or a header whose words the user's text
/// holds anywhere. Far cheaper than reading tokens, and most files have none.
static std::set<ToolkitVersion> mentionedReleases(Unit &U) {
  const auto IsInName = [](char C) { return isAsciiIdentifierContinue(C); };
  static const auto Wanted = [&] {
    llvm::StringSet<> All;
    for (const RemovedApi &Api : removedApis())
      for (const StringRef Word : {Api.Name, Api.unqualified()})
        All.insert(Word.take_while(IsInName));
    return All;
  }();
  llvm::StringSet<> Found;
  for (const FileID File : userFiles(U)) {
    const StringRef Text = U.sources().getBufferData(File);
    for (const char *At = Text.begin(); At < Text.end(); ++At) {
      const char *Begin = At;
      // A buffer ends in a null character.
      while (IsInName(*At))
        ++At;
      if (const StringRef Word(Begin, At - Begin);
          Word.size() > 2 && Wanted.contains(Word))
        Found.insert(Word);
    }
  }
  const auto IsSpelled = [&](StringRef Header) {
    return llvm::any_of(userFiles(U), [&](FileID File) {
      return U.sources().getBufferData(File).contains(Header);
    });
  };
  // Other APIs have global names such as `texture` too.
  const bool HasCuda = U.preprocessor().isMacroDefined("CUDART_VERSION") ||
                       U.preprocessor().isMacroDefined("__cuda_cuda_h__") ||
                       U.preprocessor().isMacroDefined("CUDARTAPI");
  std::set<ToolkitVersion> Releases;
  for (const RemovedApi &Api : removedApis())
    if (Found.contains(Api.Name.take_while(IsInName)) &&
        (Api.Kind == RemovedApi::Header
             ? IsSpelled(Api.Name)
             : Found.contains(Api.unqualified()) &&
                   (HasCuda || !Api.scope().empty()) &&
                   (Api.Kind != RemovedApi::NeedsInclude ||
                    isUndeclared(U, Api))))
      Releases.insert(Api.Release);
  return Releases;
}

static llvm::DenseSet<SourceLocation> deviceWaitsOf(Unit &U) {
  llvm::DenseSet<SourceLocation> Found;
  // It brings the function back for the targets before 9.0.
  if (U.preprocessor().isMacroDefined("CUDA_FORCE_CDP1_IF_SUPPORTED"))
    return Found;
  for (const Function &F : U.code().functions()) {
    if (!F.runsOnDevice() || F.runsOnHost())
      continue;
    for (const Stmt *S : F.statementsOf<DeclRefExpr, UnresolvedLookupExpr>()) {
      const auto *Lost = dyn_cast<UnresolvedLookupExpr>(S);
      const NamedDecl *Named = !Lost ? cast<DeclRefExpr>(S)->getDecl()
                               : Lost->decls().empty() ? nullptr
                                                       : *Lost->decls_begin();
      if (nameOf(Named) == deviceSideWait().Name &&
          U.toolkit().contains(Named->getLocation()))
        Found.insert(U.sources().getFileLoc(cast<Expr>(S)->getExprLoc()));
    }
  }
  return Found;
}

/// Holds for `<nvToolsExt.h>` under `-I.../nvtx3`, and for a project's own copy
/// of a library.
static bool findsOtherHeader(Unit &U, const RemovedApi &Header,
                             SourceLocation Include) {
  const OptionalFileEntryRef File =
      U.preprocessor().getHeaderSearchInfo().LookupFile(
          Header.Name, Include, /*isAngled=*/true, nullptr, nullptr,
          /*Includers=*/{}, nullptr, nullptr, nullptr, nullptr, nullptr,
          nullptr);
  const FileID Read = File ? U.sources().translateFile(*File) : FileID();
  return (Read.isValid() &&
          U.toolkit().isUserCode(U.sources().getLocForStartOfFile(Read))) ||
         (File && !Header.Replacement.empty() &&
          File->getName().ends_with(Header.Replacement));
}

void RemovedUses::addUses(Unit &U, unsigned B, ToolkitVersion Release) {
  const auto RowsOf = [&](const TextToken &W) {
    SmallVector<const RemovedApi *, 1> Rows(removedApisNamed(W.Text));
    if (W.is(deviceSideWait().Name) && DeviceWaits.contains(W.Use))
      Rows.push_back(&deviceSideWait());
    llvm::erase_if(Rows, [&](const RemovedApi *Api) {
      return !W.IsRead || Api->Release != Release ||
             isFencedOtherwise(U, *Api, W, *Source);
    });
    return Rows;
  };
  for (const Variants::Directive &Include : Source->includes())
    for (const RemovedApi *Api : RowsOf(Include.Name))
      if (Api->Kind == RemovedApi::Header && Include.Reached[B] &&
          !findsOtherHeader(U, *Api, Include.Name.Use))
        Uses.push_back({Api, {Include.Name, 0}});

  const Words &Text = Texts.emplace_back(Source->read(B));
  const llvm::StringSet<> Supplied = standIns(Text);
  Preprocessor &PP = U.preprocessor();
  for (const auto [At, W] : llvm::enumerate(Text))
    for (const RemovedApi *Api : RowsOf(W)) {
      // A library or the command line may supply the name.
      const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(W.Text));
      if (!Supplied.contains(W.Text) &&
          (!Macro || U.toolkit().contains(Macro->getDefinitionLoc())) &&
          (Api->Kind == RemovedApi::DeviceCall || isUse(U, *Api, {Text, At})))
        Uses.push_back({Api, {Text, At}});
    }
}

std::vector<RemovedUse> RemovedUses::inactive(Unit &U) const {
  std::vector<RemovedUse> Found;
  const ArrayRef<TextToken> Text =
      Source ? Source->code() : ArrayRef<TextToken>();
  for (const auto [At, W] : llvm::enumerate(Text))
    for (const RemovedApi *Api : removedApisNamed(W.Text))
      if (!W.IsRead && Api->Kind != RemovedApi::NeedsInclude &&
          !Source->macros().contains(W.Text) &&
          mayBeBuiltWith(U, *Api, W, *Source) && isUse(U, *Api, {Text, At}))
        Found.push_back({Api, {Text, At}});
  return Found;
}

RemovedUses::RemovedUses(Unit &U) : DeviceWaits(deviceWaitsOf(U)) {
  std::set<ToolkitVersion> Releases = mentionedReleases(U);
  if (!DeviceWaits.empty())
    Releases.insert(deviceSideWait().Release);
  if (Releases.empty())
    return;
  std::vector<Build> Builds;
  for (const ToolkitVersion Release : Releases)
    Builds.push_back(buildWith(U, Release));
  Source.emplace(U, std::move(Builds));
  for (const auto [B, Release] : llvm::enumerate(Releases))
    addUses(U, B, Release);
}

} // namespace cuda_tidy
