#include "run/TidyPass.h"
#include "Protocol.h"
#include "analysis/builds/FixConditions.h"
#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang-tidy/GlobList.h"
#include "parse/LibraryCode.h"
#include "parse/RemovedNames.h"
#include "precompile/DeferredErrors.h"
#include "precompile/MovedIncludes.h"
#include "precompile/NamesUsed.h"
#include "run/DialectFilter.h"
#include "run/FixFacts.h"
#include "run/LinkFacts.h"
#include "run/NoLints.h"
#include "run/Spans.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace clang::tidy;

namespace cuda_tidy {
namespace {

/// Keeps clang-tidy's matchers from walking, and so loading, the libraries. Our
/// checks find the user's code by themselves.
struct NoTraversal : ASTConsumer {
  void HandleTranslationUnit(ASTContext &Context) override {
    Context.setTraversalScope({});
  }
};

/// Acts at the first declaration, when the layers have been loaded in full.
struct DeferredErrorsOfLayers : SemaConsumer {
  void InitializeSema(Sema &S) override { State = &S; }
  bool HandleTopLevelDecl(DeclGroupRef) override {
    if (Sema *Ready = std::exchange(State, nullptr))
      restoreDeferredErrors(*Ready);
    return true;
  }
  void HandleInterestingDecl(DeclGroupRef) override {}

  Sema *State = nullptr;
};

/// Whether \p Checks may enable one of clang's own warnings.
bool mayShowWarnings(StringRef Checks) {
  constexpr StringRef Prefix = "clang-diagnostic-";
  const GlobList Globs(Checks);
  for (const auto &Glob : llvm::reverse(Globs.getItems())) {
    const StringRef Start =
        Glob.Text.take_until([](char C) { return C == '*'; });
    if (!Start.starts_with(Prefix) && !Prefix.starts_with(Start))
      continue;
    if (Glob.IsPositive)
      return true;
    if (Glob.Text == "*")
      break;
  }
  return false;
}

/// Clang-tidy asks for the options of a header where a check follows each
/// file's own, as readability-identifier-naming does.
class PassOptions : public DefaultOptionsProvider {
public:
  PassOptions(const TidySettings &Settings, ClangTidyOptions Own,
              const Frontend &Clang)
      : DefaultOptionsProvider(Settings.Global, std::move(Own)),
        MainFile(Clang.job().Compile.File),
        OfHeaders(Settings.ProviderOn(Clang.files())) {}

  std::vector<OptionsSource> getRawOptions(StringRef File) override {
    return File.empty() || File == MainFile
               ? DefaultOptionsProvider::getRawOptions(File)
               : OfHeaders->getRawOptions(File);
  }

private:
  StringRef MainFile;
  std::unique_ptr<ClangTidyOptionsProvider> OfHeaders;
};

/// What a parse yields beside clang-tidy's diagnostics.
struct Parsed {
  JobResult Result;
  FixFacts Fixes;
  LinkFacts ForLink;
  NoLints Comments;
  MovedIncludes::Order Order = MovedIncludes::Order::Same;
};

class TidyAction : public ASTFrontendAction {
public:
  TidyAction(ClangTidyASTConsumerFactory &Factory, Frontend &Clang,
             const TidySettings &Settings, const Start &From, Side S,
             ArrayRef<const RemovedApi *> StandIns, DialectFilter &Filter,
             Parsed &Out)
      : Factory(Factory), Clang(Clang), Settings(Settings), From(From), S(S),
        StandIns(StandIns), Filter(Filter), Out(Out) {}

private:
  bool PrepareToExecuteAction(CompilerInstance &Compiler) override {
    startFrom(Layers, Compiler);
    if (!StandIns.empty())
      supplyRemovedFiles(StandIns, Clang, Compiler);
    Compiler.getFrontendOpts().SkipFunctionBodies = Settings.IgnoresLibraries;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    Shared = Unit::of(PP);
    Shared->get<FixConditions>().AreReadByDriver = true;
    if (Settings.IsLinked) {
      LinkFacts::prepare(*Shared, Settings.Linked);
      PP.addCommentHandler(&Out.Comments);
    }
    auto Listener =
        std::make_unique<MovedIncludes>(PP, Shared->toolkit(), Layers);
    Moved = Listener.get();
    PP.addPPCallbacks(std::move(Listener));

    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    if (!Layers.empty())
      Consumers.push_back(std::make_unique<DeferredErrorsOfLayers>());
    if (!StandIns.empty())
      Consumers.push_back(declareRemovedNames(StandIns));
    if (Settings.IgnoresLibraries) {
      Consumers.push_back(std::make_unique<NoTraversal>());
      Consumers.push_back(skipLibraryCode(
          *Shared, [this](StringRef Name) { return isCalledByLibrary(Name); }));
      // Clang takes a tenth of its time to work out warnings.
      if (!mayShowWarnings(Settings.Options.Checks.value_or("")) &&
          llvm::none_of(
              Compiler.getDiagnosticOpts().Warnings,
              [](StringRef Flag) { return Flag.starts_with("error"); }))
        Compiler.getDiagnostics().setIgnoreAllWarnings(true);
    }
    Consumers.push_back(Factory.createASTConsumer(Compiler, File));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    Preprocessor &PP = Compiler.getPreprocessor();
    finishLoading(PP);
    switchSide(PP, Clang.job(), From, S);
    TargetNumbers Numbers(*Shared);
    const IdentifierInfo *Previous = nullptr;
    PP.setTokenWatcher([&](const Token &Tok) {
      Numbers.read(Tok);
      if (Previous && Tok.is(tok::l_paren) &&
          !Shared->toolkit().isUserCode(Tok.getLocation()))
        CalledByLibraries.insert(Previous->getName());
      Previous = Tok.is(tok::identifier) ? Tok.getIdentifierInfo() : nullptr;
    });
    Compiler.createSema(getTranslationUnitKind(), nullptr);
    Filter.State = &Compiler.getSema();

    Filter.Text = &Shared->conditionals();
    ASTFrontendAction::ExecuteAction();
    Filter.State = nullptr;
    Filter.Text = nullptr;
    PP.setTokenWatcher(nullptr);
    Filter.Rejected.patch(Compiler.getASTContext(), Clang.patches());
    Out.Order = Moved->compareOrder(Compiler.getASTContext());
    Shared->setContext(Compiler.getASTContext());
    if (Clang.job().isCuda() && !Settings.EveryPass)
      Out.Result.Matters = differencesIn(*Shared, Numbers);
    Out.Fixes.read(*Shared, Clang, !Settings.IgnoresLibraries);
    if (Settings.IsLinked)
      Out.ForLink.read(*Shared, Clang);
    Out.Result.NoLints = Out.Comments.take(*Shared, Clang);
  }

  bool isCalledByLibrary(StringRef Name) const {
    return CalledByLibraries.contains(Name) ||
           llvm::any_of(Layers, [&](const Layer &Each) {
             return usesMacro(Each.Names.Bytes,
                              macroKey(Name, /*TakesArguments=*/true));
           });
  }

  /// Only the files recorded here can be fixed.
  void EndSourceFileAction() override {
    const SourceManager &SM = getCompilerInstance().getSourceManager();
    for (const SrcMgr::ContentCache *File : filesEntered(SM)) {
      const std::optional<StringRef> Text = File->getBufferDataIfLoaded();
      if (!Text || Shared->toolkit().contains(*File->OrigEntry))
        continue;
      const StringRef Name = File->OrigEntry->getName();
      Out.Result.Read.push_back(
          {absolutePath(Name, Clang.job().Compile.Directory),
           llvm::xxh3_64bits(
               Clang.patches().originalText(Name).value_or(*Text))});
    }
  }

  ClangTidyASTConsumerFactory &Factory;
  Frontend &Clang;
  const TidySettings &Settings;
  const Start &From;
  ArrayRef<Layer> Layers = From.Layers;
  Side S;
  ArrayRef<const RemovedApi *> StandIns;
  DialectFilter &Filter;
  Parsed &Out;
  const MovedIncludes *Moved = nullptr;
  /// By those that are not in a layer.
  llvm::DenseSet<StringRef> CalledByLibraries;
  std::shared_ptr<Unit> Shared;
};

} // namespace

static Message toMessage(Frontend &Clang, const tooling::DiagnosticMessage &M) {
  Message Result{M.Message, toSpan(Clang, M.FilePath, M.FileOffset, 0), {}, {}};
  for (const tooling::FileByteRange &R : M.Ranges)
    Result.Highlights.push_back(
        toSpan(Clang, R.FilePath, R.FileOffset, R.Length));
  for (const auto &InFile : M.Fix)
    for (const tooling::Replacement &R : InFile.second)
      Result.Edits.push_back(
          {toSpan(Clang, R.getFilePath(), R.getOffset(), R.getLength()),
           R.getReplacementText().str()});
  return Result;
}

/// Moves a closing list of targets out of the message.
static void takeNamedTargets(Finding &F) {
  auto [Text, List] = StringRef(F.Main.Text).rsplit(TargetsPrefix);
  if (!StringRef(F.Check).starts_with("cuda-") || !List.consume_back(")"))
    return;
  if (const auto Spec = llvm::expectedToOptional(TargetSpec::parse(List))) {
    F.Targets = Spec->resolve({});
    F.NamesTargets = true;
    F.Main.Text.resize(Text.size());
  }
}

static Finding toFinding(Frontend &Clang, const ClangTidyError &Error,
                         const Coverage &Covered) {
  using Severity = Finding::Severity;
  Finding F;
  F.Check = Error.DiagnosticName;
  for (const std::string &Alias : Error.EnabledDiagnosticAliases)
    F.Check += "," + Alias;
  F.Level = Error.DiagLevel == ClangTidyError::Error ? Severity::CompileError
            : Error.IsWarningAsError                 ? Severity::WarningAsError
            : Error.DiagLevel == ClangTidyError::Remark ? Severity::Remark
                                                        : Severity::Warning;
  F.Main = toMessage(Clang, Error.Message);
  for (const tooling::DiagnosticMessage &Note : Error.Notes)
    F.Notes.push_back(toMessage(Clang, Note));
  F.Targets = Covered.Targets;
  takeNamedTargets(F);
  if (llvm::any_of(allEdits(F), [](const Edit &E) {
        return StringRef(E.Text).contains(PatchMark);
      }))
    declineFix(F, "it would copy code that only nvcc accepts");
  return F;
}

/// The prelude and clang's CUDA headers are no part of the user's build.
static bool isAboutPrelude(const Job &J, const ClangTidyError &Error) {
  return J.isNvccDialect() && Error.DiagLevel != ClangTidyError::Error &&
         StringRef(Error.Message.FilePath).starts_with(resourceFolder());
}

/// A stock check may object to the style of a patch, which nobody wrote.
static bool isAboutPatch(Frontend &Clang, const ClangTidyError &Error) {
  const auto IsInPatch = [&](const tooling::DiagnosticMessage &M) {
    return Clang.patches().isInPatch(M.FilePath, M.FileOffset);
  };
  // A note shows the place in a macro.
  return Error.DiagLevel != ClangTidyError::Error &&
         !StringRef(Error.DiagnosticName).starts_with("cuda-") &&
         (IsInPatch(Error.Message) || llvm::any_of(Error.Notes, IsInPatch));
}

static ClangTidyOptions optionsFor(const Job &J, ClangTidyOptions Options,
                                   const Coverage &Covered) {
  if (J.Targets.empty())
    return Options;
  Options.CheckOptions[ArchitecturesOption] = StringRef(targetNames(J.Targets));
  Options.CheckOptions[CoveredTargetsOption] =
      StringRef(targetNames(Covered.Targets));
  if (Covered.Host)
    Options.CheckOptions[CoversHostOption] = "true";
  return Options;
}

std::optional<JobResult> runTidyPass(Frontend &Clang,
                                     const TidySettings &Settings, Side S,
                                     const Coverage &Covered, const Start &From,
                                     ArrayRef<const RemovedApi *> StandIns) {
  ClangTidyContext Context(
      std::make_unique<PassOptions>(
          Settings, optionsFor(Clang.job(), Settings.Options, Covered), Clang),
      Settings.AllowAlphaCheckers, /*EnableModuleHeadersParsing=*/false,
      Settings.AllowCustomChecks);
  Context.setEnableProfiling(Settings.Profile);
  Context.setProfileStoragePrefix(Settings.ProfilePrefix);
  Parsed Out;
  DialectFilter Collector(Context, Clang, S, Covered.Host);
  auto EngineOptions = std::make_unique<DiagnosticOptions>();
  DiagnosticsEngine Engine(DiagnosticIDs::create(), *EngineOptions, &Collector,
                           /*ShouldOwnClient=*/false);
  Context.setDiagnosticsEngine(std::move(EngineOptions), &Engine);
  ClangTidyASTConsumerFactory Factory(Context);

  JobResult &Result = Out.Result;
  if (!Clang.run(From.BuiltFor,
                 std::make_unique<TidyAction>(Factory, Clang, Settings, From, S,
                                              StandIns, Collector, Out),
                 Collector))
    Result.Failure = "clang rejects its command";
  if (Out.Order == MovedIncludes::Order::UsesEarly)
    return std::nullopt;
  Result.MayHideLibraryError = Out.Order != MovedIncludes::Order::Same;
  for (const ClangTidyError &Error : Collector.take())
    if (!isAboutPrelude(Clang.job(), Error) && !isAboutPatch(Clang, Error))
      Result.Findings.push_back(toFinding(Clang, Error, Covered));
  Result.Silenced = std::move(Collector.Silenced);
  Out.Fixes.moveInto(Result);
  Out.ForLink.moveInto(Result);
  return std::move(Result);
}

} // namespace cuda_tidy
