#include "portability/removed-api/RemovedUses.h"
#include "analysis/preprocessor/Variants.h"
#include "analysis/preprocessor/WrittenTokens.h"
#include "arch/Gpus.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cuda_tidy {

static bool isDeviceProp(QualType Type) {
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

namespace {

/// What the parser made of the user's text, by where each name is written.
class Evidence : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Evidence(Unit &U) : U(U) {
    ShouldVisitTemplateInstantiations = true;
    for (const Decl *D : U.code().topLevel())
      TraverseDecl(D);
  }

  struct Call {
    SmallVector<const Expr *> Arguments;
    bool Failed;
  };

  /// Whether the name belongs to the toolkit, in any instantiation.
  llvm::DenseMap<SourceLocation, bool> IsToolkits;
  llvm::DenseMap<SourceLocation, Call> Calls;
  /// For each name that the user declares, whether it always stands for a
  /// cudaDeviceProp.
  llvm::StringMap<bool> Declared;
  llvm::StringSet<> Templates;

  bool VisitNamedDecl(const NamedDecl *D) override {
    // `struct textureReference *p` declares the class where it is missing.
    const auto *Tag = dyn_cast<TagDecl>(D);
    if (!D->getIdentifier() || D->isImplicit() || isa<UsingDecl>(D) ||
        (Tag && !Tag->isThisDeclarationADefinition()))
      return true;
    QualType Type;
    if (const auto *Value = dyn_cast<ValueDecl>(D))
      Type = D->getAsFunction() ? D->getAsFunction()->getReturnType()
                                : Value->getType();
    Declared.try_emplace(D->getName(), true).first->second &=
        isDeviceProp(Type);
    if (isa<TemplateDecl>(D))
      Templates.insert(D->getName());
    return true;
  }
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return resolve(E->getLocation(), E->getDecl());
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return resolve(E->getMemberLoc(), E->getMemberDecl());
  }
  bool VisitTagTypeLoc(TagTypeLoc L) override {
    return resolve(L.getNameLoc(), L.getDecl()->getDefinition());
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
    if (!E->isInstantiationDependent() || E->containsErrors())
      addCall(E->getCallee(), {E->getArgs(), E->getNumArgs()}, false);
    return true;
  }
  bool VisitRecoveryExpr(const RecoveryExpr *E) override {
    const ArrayRef<const Expr *> Parts = E->subExpressions();
    if (Parts.empty())
      return true;
    // The recovery expression of a missing member holds its object, and that of
    // a bad call starts with its callee.
    if (Parts.size() == 1 && isDeviceProp(Parts[0]->getType()))
      IsToolkits[written(E->getEndLoc())] = true;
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
      IsToolkits[written(Loc)] |= U.toolkit().contains(D->getLocation());
    return true;
  }

  void addCall(const Expr *Callee, ArrayRef<const Expr *> Arguments,
               bool Failed) {
    Callee = Callee->IgnoreParenImpCasts();
    if (!isa<DeclRefExpr, UnresolvedLookupExpr>(Callee))
      return;
    Calls[written(Callee->getExprLoc())] = {
        SmallVector<const Expr *>(
            Arguments.take_until(llvm::IsaPred<CXXDefaultArgExpr>)),
        Failed};
  }

  Unit &U;
};

} // namespace

static Build buildWith(ToolkitVersion Version) {
  const unsigned Major = Version.getMajor();
  const unsigned Minor = Version.getMinor().value_or(0);
  Build B;
  B["CUDART_VERSION"] = B["CUDA_VERSION"] = B["__CUDART_API_VERSION"] =
      versionNumber(Version);
  B["__CUDACC_VER_MAJOR__"] = B["__CUDA_API_VER_MAJOR__"] = Major;
  B["__CUDACC_VER_MINOR__"] = B["__CUDA_API_VER_MINOR__"] = Minor;
  return B;
}

/// Whether \p Number is a release of CUDA, as builds write it: 13, 130, 1300 or
/// 13000.
static bool isVersionNumber(const TextToken &Number) {
  unsigned Major = 0, All = 0;
  return !Number.Text.getAsInteger(10, All) && Number.Text.size() <= 5 &&
         !Number.Text.take_front(2).getAsInteger(10, Major) && Major >= 10 &&
         Major <= newestToolkit().getMajor();
}

/// Whether each statement of \p Code has a removed name.
static bool isAllRemoved(ArrayRef<TextToken> Code) {
  return llvm::all_of(splitAt(Code, ";"), [](ArrayRef<TextToken> Statement) {
    return Statement.empty() || llvm::any_of(Statement, [](const TextToken &W) {
             return findRemovedApi(W.Text);
           });
  });
}

/// Whether the build system keeps \p W from newer toolkits, with a macro that
/// no file defines. Either that is compared with a version, as in
/// `#if MY_CUDA < 13000`, or the branch exists only for the removed names.
static bool isFencedByOtherMacro(Unit &U, const TextToken &W,
                                 const Variants &Text) {
  Preprocessor &PP = U.preprocessor();
  const auto IsOfBuild = [&](const TextToken &Name) {
    return Name.isName() && !Name.is("defined") &&
           !buildWith({}).contains(Name.Text) &&
           !Text.macros().contains(Name.Text) &&
           PP.getIdentifierInfo(Name.Text)->isReserved(PP.getLangOpts()) ==
               ReservedIdentifierStatus::NotReserved;
  };
  for (const auto &[Start, Loc] : {std::pair(W.In, W.Loc), {W.UsedIn, W.Use}})
    for (const Chain *C = Start; C; C = C->Outer) {
      bool TestsBuild = false;
      const Chain::Branch *Own = nullptr;
      for (const Chain::Branch &B : C->Branches) {
        const bool Tests =
            llvm::any_of(llvm::drop_begin(B.Condition), IsOfBuild);
        if (Tests && llvm::any_of(B.Condition, isVersionNumber))
          return true;
        TestsBuild |= Tests;
        if (U.sources().isBeforeInTranslationUnit(B.Loc, Loc))
          Own = &B;
      }
      if (TestsBuild && Own && isAllRemoved(Text.code(*Own)))
        return true;
    }
  return false;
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
  const ArrayRef<TextToken> Rest =
      After.drop_front().drop_while([](const TextToken &W) {
        return isAsciiIdentifierContinue(W.Text.front()) || W.is(",") ||
               W.is("::");
      });
  return Rest.size() > 1 && Rest[0].is(">") &&
         (Rest[1].isName() || Rest[1].is("&") || Rest[1].is("*") ||
          Rest[1].is(";"));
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

static bool isUse(Unit &U, const Evidence &Parsed, const RemovedApi &Api,
                  ArrayRef<TextToken> Text, size_t At) {
  const auto Known = Parsed.IsToolkits.find(Text[At].Loc);
  const bool IsResolved = Known != Parsed.IsToolkits.end();
  if (IsResolved && !Known->second)
    return false;
  const StringRef Previous = At ? Text[At - 1].Text : "";
  const bool IsMember = Previous == "." || Previous == "->";
  if (Api.Kind == RemovedApi::Field) {
    const StringRef Object = IsMember ? objectName(Text.take_front(At)) : "";
    return IsMember && (IsResolved || Parsed.Declared.lookup(Object) ||
                        isLostParameter(U, Object, Text[At].Use));
  }
  const bool IsScoped = Previous == "::" && At > 1 && Text[At - 2].isName() &&
                        !Text[At - 2].is("return");
  if (IsMember || (IsScoped && !IsResolved))
    return false;
  if (Api.Kind == RemovedApi::Template)
    return isReferenceType(Text.drop_front(At + 1)) &&
           (IsResolved || !Parsed.Templates.contains(Api.Name));
  if (!IsResolved && Parsed.Declared.contains(Api.Name))
    return false;
  if (Api.Kind != RemovedApi::Signature)
    return Api.Kind == RemovedApi::Plain;
  const auto Call = Parsed.Calls.find(Text[At].Loc);
  const bool IsGone = U.toolkit().version().getMajor() >= Api.Release;
  return Call != Parsed.Calls.end() && Call->second.Failed == IsGone &&
         isOldForm(Api, Call->second.Arguments, U.context().getLangOpts());
}

/// The names that the user declares for newer toolkits than this one alone.
static llvm::StringSet<> standIns(ArrayRef<TextToken> Text) {
  llvm::StringSet<> Names;
  for (size_t At = 1; At < Text.size(); ++At)
    if (!Text[At].IsRead && findRemovedApi(Text[At].Text) &&
        llvm::is_contained({"cudaError_t", "cudaError", "CUresult", "auto"},
                           Text[At - 1].Text))
      Names.insert(Text[At].Text);
  return Names;
}

/// The releases that removed a name which the user's text holds anywhere. Far
/// cheaper than reading tokens, and most files have none.
static llvm::SmallDenseSet<unsigned> mentionedReleases(Unit &U) {
  const auto IsInName = [](char C) { return isAsciiIdentifierContinue(C); };
  llvm::StringMap<SmallVector<unsigned, 1>> ByName;
  size_t Shortest = StringRef::npos;
  for (const RemovedApi &Api : removedApis()) {
    const StringRef Name = Api.Name.take_while(IsInName);
    ByName[Name].push_back(Api.Release);
    Shortest = std::min(Shortest, Name.size());
  }
  llvm::SmallDenseSet<unsigned> Releases;
  for (const FileID File : userFiles(U)) {
    const StringRef Text = U.sources().getBufferData(File);
    for (const char *At = Text.begin(); At < Text.end(); ++At) {
      const char *Begin = At;
      // A buffer ends in a null character.
      while (IsInName(*At))
        ++At;
      if (const StringRef Name(Begin, At - Begin); Name.size() >= Shortest)
        if (const auto Found = ByName.find(Name); Found != ByName.end())
          Releases.insert(Found->second.begin(), Found->second.end());
    }
  }
  return Releases;
}

std::vector<RemovedUse> findRemovedUses(Unit &U) {
  std::vector<RemovedUse> Uses;
  if (!U.preprocessor().isMacroDefined("CUDART_VERSION") &&
      !U.preprocessor().isMacroDefined("__cuda_cuda_h__"))
    return Uses;
  const llvm::SmallDenseSet<unsigned> Mentioned = mentionedReleases(U);
  if (Mentioned.empty())
    return Uses;
  SmallVector<unsigned> Releases;
  std::vector<Build> Builds;
  for (const RemovedApi &Api : removedApis()) {
    if (llvm::is_contained(Releases, Api.Release))
      continue;
    Releases.push_back(Api.Release);
    Builds.push_back(buildWith(
        std::max(ToolkitVersion(Api.Release), U.toolkit().version())));
  }
  const Variants Source(U, std::move(Builds));

  std::optional<Evidence> Parsed;
  for (unsigned B = 0; B < Releases.size(); ++B) {
    if (!Mentioned.contains(Releases[B]))
      continue;
    const auto Candidate = [&](const TextToken &W) {
      const RemovedApi *Api = W.IsRead ? findRemovedApi(W.Text) : nullptr;
      return Api && Api->Release == Releases[B] &&
                     !isFencedByOtherMacro(U, W, Source)
                 ? Api
                 : nullptr;
    };
    for (const Variants::Directive &Include : Source.includes())
      if (const RemovedApi *Api = Candidate(Include.Name);
          Api && Api->Kind == RemovedApi::Header && Include.Reached[B])
        Uses.push_back({Api, Include.Name.Loc, Include.Name.Loc});

    const Words Text = Source.read(B);
    const llvm::StringSet<> Supplied = standIns(Text);
    for (const auto [At, W] : llvm::enumerate(Text)) {
      const RemovedApi *Api = Candidate(W);
      if (!Api || Supplied.contains(W.Text))
        continue;
      // A library or the command line may supply the name.
      Preprocessor &PP = U.preprocessor();
      if (const MacroInfo *Macro =
              PP.getMacroInfo(PP.getIdentifierInfo(W.Text));
          Macro && !U.toolkit().contains(Macro->getDefinitionLoc()))
        continue;
      if (!Parsed)
        Parsed.emplace(U);
      if (isUse(U, *Parsed, *Api, Text, At))
        Uses.push_back({Api, W.Use, W.Loc,
                        Parsed->Declared.contains(Api->Replacement) ||
                            Source.macros().contains(Api->Replacement)});
    }
  }
  return Uses;
}

} // namespace cuda_tidy
