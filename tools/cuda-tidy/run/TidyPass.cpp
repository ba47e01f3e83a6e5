#include "run/TidyPass.h"
#include "Protocol.h"
#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/ClangTidyModule.h"
#include "parse/NvccErrors.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace clang::tidy;

namespace cuda_tidy {
namespace {

/// Keeps from clang-tidy the errors that nvcc does not give.
class DialectFilter : public ClangTidyDiagnosticConsumer {
public:
  DialectFilter(ClangTidyContext &Context, Frontend &Clang)
      : ClangTidyDiagnosticConsumer(Context, nullptr,
                                    /*RemoveIncompatibleErrors=*/false),
        Clang(Clang) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    const bool IsNvccError =
        Level >= DiagnosticsEngine::Error && Clang.job().Compile.IsNvcc;
    if (Level != DiagnosticsEngine::Note)
      IsDropping = IsNvccError && isHarmlessForNvcc(Info);
    if (IsDropping)
      return;
    if (IsNvccError)
      patchForNvcc(Info, Clang.patches());
    ClangTidyDiagnosticConsumer::HandleDiagnostic(Level, Info);
  }

private:
  Frontend &Clang;
  bool IsDropping = false;
};

class TidyAction : public ASTFrontendAction {
public:
  TidyAction(ClangTidyASTConsumerFactory &Factory, Frontend &Clang,
             std::vector<ReadFile> &Read)
      : Factory(Factory), Clang(Clang), Read(Read) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Shared = Unit::of(Compiler.getPreprocessor());
    return Factory.createASTConsumer(Compiler, File);
  }

  /// Only the files recorded here can be fixed.
  void EndSourceFileAction() override {
    const SourceManager &SM = getCompilerInstance().getSourceManager();
    for (unsigned I = 0; I < SM.local_sloc_entry_size(); ++I) {
      const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
      if (!Entry.isFile() || isSystem(Entry.getFile().getFileCharacteristic()))
        continue;
      const SrcMgr::ContentCache &Content = Entry.getFile().getContentCache();
      const std::optional<StringRef> Text = Content.getBufferDataIfLoaded();
      if (!Content.OrigEntry || !Text ||
          Shared->toolkit().contains(*Content.OrigEntry))
        continue;
      const StringRef Name = Content.OrigEntry->getName();
      Read.push_back({absolutePath(Name, Clang.job().Compile.Directory),
                      llvm::xxh3_64bits(
                          Clang.patches().originalText(Name).value_or(*Text))});
    }
  }

  ClangTidyASTConsumerFactory &Factory;
  Frontend &Clang;
  std::vector<ReadFile> &Read;
  std::shared_ptr<Unit> Shared;
};

} // namespace

static Span toSpan(Frontend &Clang, StringRef File, unsigned Offset,
                   unsigned Length) {
  if (File.empty())
    return {};
  const unsigned Begin = Clang.patches().originalOffset(File, Offset);
  return {absolutePath(File, Clang.job().Compile.Directory), Begin,
          Clang.patches().originalOffset(File, Offset + Length) - Begin};
}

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
    F.OnHost = false;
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
  F.OnHost = Covered.Host;
  takeNamedTargets(F);
  return F;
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

JobResult runTidyPass(Frontend &Clang, const TidySettings &Settings, Side S,
                      const Coverage &Covered) {
  ClangTidyContext Context(
      std::make_unique<DefaultOptionsProvider>(
          Settings.Global, optionsFor(Clang.job(), Settings.Options, Covered)),
      Settings.AllowAlphaCheckers, /*EnableModuleHeadersParsing=*/false,
      Settings.AllowCustomChecks);
  Context.setEnableProfiling(Settings.Profile);
  Context.setProfileStoragePrefix(Settings.ProfilePrefix);
  DialectFilter Collector(Context, Clang);
  auto EngineOptions = std::make_unique<DiagnosticOptions>();
  DiagnosticsEngine Engine(DiagnosticIDs::create(), *EngineOptions, &Collector,
                           /*ShouldOwnClient=*/false);
  Context.setDiagnosticsEngine(std::move(EngineOptions), &Engine);
  ClangTidyASTConsumerFactory Factory(Context);

  JobResult Result;
  if (!Clang.run(S, std::make_unique<TidyAction>(Factory, Clang, Result.Read),
                 Collector))
    Result.Failure = "clang rejects its command";
  for (const ClangTidyError &Error : Collector.take())
    Result.Findings.push_back(toFinding(Clang, Error, Covered));
  return Result;
}

} // namespace cuda_tidy
