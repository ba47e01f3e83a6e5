// Where clangd's libraries call into cuda-clangd.
//
// LLVM installs those libraries without their headers, so the linker redirects
// a few calls (`--wrap`, for each HOOK below). Only clang's public types and
// Transport cross them. If a signature changes, so does its symbol, and the
// link fails.

#include "CheckGlobs.h"
#include "Database.h"
#include "Dialect.h"
#include "PreambleLog.h"
#include "Protocol.h"
#include "Relay.h"
#include "SaveRuns.h"
#include "Translation.h"
#include "analysis/preprocessor/Preamble.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/PrecompiledPreamble.h"
#include "llvm/ADT/FunctionExtras.h"

using namespace clang;
using tidy::ClangTidyOptions;
using tooling::CompileCommand;

/// Declares `stock::Name`, which is clangd's function, and `hook::Name`, which
/// is called in its place.
#define HOOK(Symbol, Result, Name, ...)                                        \
  namespace stock {                                                            \
  Result Name(__VA_ARGS__) __asm__("__real_" Symbol);                          \
  }                                                                            \
  namespace hook {                                                             \
  Result Name(__VA_ARGS__) __asm__("__wrap_" Symbol);                          \
  }

namespace cuda_tidy {

using TidyProvider =
    llvm::unique_function<void(ClangTidyOptions &, StringRef) const>;

// clang-format off
HOOK("_ZN5clang7tooling27inferMissingCompileCommandsESt10unique_ptrINS0_19CompilationDatabaseESt14default_deleteIS2_EE",
     DatabasePtr, inferMissingCompileCommands, DatabasePtr)
// CommandMangler::operator(), which applies .clangd's CompileFlags.
HOOK("_ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9StringRefE",
     void, mangleCommand, const void *, CompileCommand &, StringRef)
HOOK("_ZN5clang6clangd7combineESt6vectorIN4llvm15unique_functionIKFvRNS_4tidy16ClangTidyOptionsENS2_9StringRefEEEESaIS9_EE",
     TidyProvider, combine, std::vector<TidyProvider>)
HOOK("_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE",
     std::optional<bool>, isFastTidyCheck, StringRef)
HOOK("_ZN5clang6clangd23prepareCompilerInstanceESt10unique_ptrINS_18CompilerInvocationESt14default_deleteIS2_EEPKNS_19PrecompiledPreambleES1_IN4llvm12MemoryBufferES3_ISA_EENS9_18IntrusiveRefCntPtrINS9_3vfs10FileSystemEEERNS_18DiagnosticConsumerE",
     std::unique_ptr<CompilerInstance>, prepareCompilerInstance,
     std::unique_ptr<CompilerInvocation>, const PrecompiledPreamble *,
     std::unique_ptr<llvm::MemoryBuffer>,
     IntrusiveRefCntPtr<llvm::vfs::FileSystem>, DiagnosticConsumer &)
// FrontendAction::BeginSourceFile.
HOOK("_ZN5clang14FrontendAction15BeginSourceFileERNS_16CompilerInstanceERKNS_17FrontendInputFileE",
     bool, beginSourceFile, FrontendAction *, CompilerInstance &,
     const FrontendInputFile &)
HOOK("_ZN5clang6clangd16newJSONTransportEP8_IO_FILERN4llvm11raw_ostreamEPS4_bNS0_15JSONStreamStyleE",
     std::unique_ptr<Transport>, newJSONTransport, std::FILE *,
     llvm::raw_ostream &, llvm::raw_ostream *, bool, int)
// clang-format on

namespace {

/// Clangd prepares a parse, asks for clang-tidy's options and begins it, all on
/// one thread.
struct CurrentParse {
  const CompilerInstance *Prepared = nullptr;
  const Translation *Command = nullptr;
  bool RunsChecks = false;
  bool LostCudaChecks = false;
};

} // namespace

static thread_local CurrentParse Current;

/// The user's .clang-tidy and .clangd. Empty under `--clang-tidy=false`.
static TidyProvider UsersOptions;

DatabasePtr hook::inferMissingCompileCommands(DatabasePtr Listed) {
  const std::shared_ptr<tooling::CompilationDatabase> Shared =
      std::move(Listed);
  rememberDatabase(Shared);
  return withBorrowedCommands(Shared, stock::inferMissingCompileCommands);
}

void hook::mangleCommand(const void *Mangler, CompileCommand &C,
                         StringRef File) {
  CompileCommand Bare(C.Directory, File, {"clang++", File.str()}, "");
  stock::mangleCommand(Mangler, Bare, File);
  rememberCommand(C, Bare.CommandLine);
  if (needsTranslation(C)) {
    ClangTidyOptions Tidy;
    if (UsersOptions)
      UsersOptions(Tidy, File);
    translateForClangd(C, {Tidy.CheckOptions.lookup(ArchitecturesOption).Value,
                           std::move(Bare.CommandLine)});
  }
  stock::mangleCommand(Mangler, C, File);
}

TidyProvider hook::combine(std::vector<TidyProvider> Providers) {
  UsersOptions = stock::combine(std::move(Providers));
  return [](ClangTidyOptions &Options, StringRef File) {
    if (Options.HeaderFileExtensions)
      Options.HeaderFileExtensions->emplace_back("cuh");
    if (Options.ImplementationFileExtensions)
      Options.ImplementationFileExtensions->emplace_back("cu");
    UsersOptions(Options, File);
    const std::string Globs = "cuda-*," + Options.Checks.value_or("");
    Options.Checks = withGapsReported(Globs);
    rememberOptions(File, Options);
    if (!Current.RunsChecks)
      Options.Checks = Globs + ",-cuda-*";
    Current.LostCudaChecks = dropsCudaChecksUnawares(Globs);
    if (Current.Command && Current.Command->Work)
      Options.CheckOptions[ArchitecturesOption] =
          StringRef(targetNames(Current.Command->Work->Targets));
  };
}

std::unique_ptr<Transport> hook::newJSONTransport(std::FILE *In,
                                                  llvm::raw_ostream &Out,
                                                  llvm::raw_ostream *Mirror,
                                                  bool IsPretty, int Style) {
  return relay(stock::newJSONTransport(In, Out, Mirror, IsPretty, Style));
}

std::optional<bool> hook::isFastTidyCheck(StringRef Check) {
  return Check.starts_with("cuda-") ? true : stock::isFastTidyCheck(Check);
}

/// After a change to the includes, clangd parses with the old preamble while
/// it builds the new one. The checks would read new text at old offsets.
static bool isUpToDate(const PrecompiledPreamble &Preamble,
                       const CompilerInvocation &Invocation,
                       const llvm::MemoryBuffer &Text,
                       const llvm::vfs::FileSystem &Cached) {
  // Clangd's file system remembers the sizes that the preamble saw.
  const auto Disk = llvm::vfs::createPhysicalFileSystem();
  if (const auto Folder = Cached.getCurrentWorkingDirectory())
    std::ignore = Disk->setCurrentWorkingDirectory(*Folder);
  return Preamble.CanReuse(
      Invocation, Text,
      ComputePreambleBounds(Invocation.getLangOpts(), Text, 0), *Disk);
}

std::unique_ptr<CompilerInstance>
hook::prepareCompilerInstance(std::unique_ptr<CompilerInvocation> Invocation,
                              const PrecompiledPreamble *Preamble,
                              std::unique_ptr<llvm::MemoryBuffer> Text,
                              IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
                              DiagnosticConsumer &Diagnostics) {
  Current.Command = translationOf(*Invocation);
  Current.RunsChecks =
      (!Current.Command || Current.Command->Work) &&
      Invocation->getFrontendOpts().CodeCompletionAt.FileName.empty() &&
      (!Preamble || isUpToDate(*Preamble, *Invocation, *Text, *Files));
  auto Compiler = stock::prepareCompilerInstance(std::move(Invocation),
                                                 Preamble, std::move(Text),
                                                 std::move(Files), Diagnostics);
  Current.Prepared = Compiler.get();
  return Compiler;
}

bool hook::beginSourceFile(FrontendAction *Action, CompilerInstance &Compiler,
                           const FrontendInputFile &Input) {
  // In a static link clang's own calls come here too, as for a preamble.
  if (&Compiler != Current.Prepared)
    return stock::beginSourceFile(Action, Compiler, Input);
  Current.Prepared = nullptr;
  if (!stock::beginSourceFile(Action, Compiler, Input))
    return false;
  setPreambleFiles({});
  if (Current.RunsChecks)
    replayPreamble(Compiler.getPreprocessor());
  enterDialect(Compiler);
  reportCommandProblem(Compiler);
  if (std::exchange(Current.LostCudaChecks, false) &&
      Compiler.getLangOpts().CUDA)
    reportAtStart(
        Compiler, DiagnosticsEngine::Warning,
        "no CUDA check runs, as the Checks of .clang-tidy turn them off; " +
            EnableChecksAdvice.str());
  return true;
}

} // namespace cuda_tidy
