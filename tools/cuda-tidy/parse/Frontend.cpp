#include "parse/Frontend.h"
#include "analysis/builds/InstalledPackages.h"
#include "parse/NvccMacros.h"
#include "parse/Prelude.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class InDialect : public WrapperFrontendAction {
public:
  InDialect(const Job &J, std::unique_ptr<FrontendAction> Action,
            bool &HasBegun)
      : WrapperFrontendAction(std::move(Action)), J(J), HasBegun(HasBegun) {}

private:
  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    treatPackagesAsSystem(Compiler.getPreprocessor(), J.Compile.File);
    if (J.Compile.IsNvcc && J.Cuda)
      installNvccMacros(J, Compiler.getPreprocessor());
    return HasBegun = WrapperFrontendAction::BeginSourceFileAction(Compiler);
  }

  const Job &J;
  bool &HasBegun;
};

/// Hides the headers of GCC's that clang has too. Clang's would include them,
/// and cannot compile some, such as stdatomic.h.
class WithoutGccTwins : public llvm::vfs::ProxyFileSystem {
public:
  WithoutGccTwins(cuda_tidy::FileSystem Base, StringRef Folder)
      : ProxyFileSystem(std::move(Base)), Folder(Folder) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &Path) override {
    const std::string Whole = Path.str();
    if (StringRef Name = Whole; Name.consume_front(Folder) &&
                                exists(resourceFolder() + "/include" + Name))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    return ProxyFileSystem::openFileForRead(Whole);
  }

private:
  std::string Folder;
};

class Launcher : public tooling::FrontendActionFactory {
public:
  Launcher(std::unique_ptr<FrontendAction> Action, const Patches &Patched)
      : Action(std::move(Action)), Patched(Patched) {}

  std::unique_ptr<FrontendAction> create() override {
    return std::move(Action);
  }

  bool runInvocation(std::shared_ptr<CompilerInvocation> Invocation,
                     FileManager *Files,
                     std::shared_ptr<PCHContainerOperations> Containers,
                     DiagnosticConsumer *Diagnostics) override {
    // Defines __clang_analyzer__, as clang-tidy does.
    Invocation->getPreprocessorOpts().SetUpStaticAnalyzer = true;
    // Keeps "N errors generated" quiet.
    Invocation->getDiagnosticOpts().ShowCarets = false;
    Patched.applyTo(Invocation->getPreprocessorOpts());
    // GCC's own headers, omp.h among them, come last of all.
    HeaderSearchOptions &Search = Invocation->getHeaderSearchOpts();
    if (const std::string Gcc = gccFolder(Search); !Gcc.empty()) {
      Search.AddPath(Gcc + "/include", frontend::After, false, true);
      Files->setVirtualFileSystem(llvm::makeIntrusiveRefCnt<WithoutGccTwins>(
          Files->getVirtualFileSystemPtr(), Gcc + "/include"));
    }
    return FrontendActionFactory::runInvocation(
        std::move(Invocation), Files, std::move(Containers), Diagnostics);
  }

private:
  std::unique_ptr<FrontendAction> Action;
  const Patches &Patched;
};

} // namespace

Frontend::Frontend(const Job &J, const FileSystem &Base) : J(J) {
  auto Layers = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(Base);
  Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Layers->pushOverlay(Memory);
  // The folder was checked when the job was made.
  std::ignore = Layers->setCurrentWorkingDirectory(J.Compile.Directory);
  addPreludeFiles(J, *Memory);
  Files = Layers;
}

bool Frontend::run(Side S, std::unique_ptr<FrontendAction> Action,
                   DiagnosticConsumer &Diagnostics) {
  bool HasBegun = false;
  Launcher Launch(std::make_unique<InDialect>(J, std::move(Action), HasBegun),
                  Patched);
  // A patch changes a file's size, which a file manager would remember.
  auto Fresh =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Files);
  tooling::ToolInvocation Invocation(
      clangArguments(J, S), &Launch, Fresh.get(),
      std::make_shared<PCHContainerOperations>());
  Invocation.setDiagnosticConsumer(&Diagnostics);
  Invocation.run();
  return HasBegun;
}

std::unique_ptr<CompilerInvocation> invocationOf(const Strings &Line,
                                                 StringRef Folder) {
  IgnoringDiagConsumer Quiet;
  DiagnosticOptions EngineOptions;
  CreateInvocationOptions How;
  How.VFS = llvm::vfs::createPhysicalFileSystem();
  std::ignore = How.VFS->setCurrentWorkingDirectory(Folder);
  How.Diags = CompilerInstance::createDiagnostics(
      *How.VFS, EngineOptions, &Quiet, /*ShouldOwnClient=*/false);
  How.RecoverOnError = true;
  return createInvocation(
      llvm::map_to_vector(Line, [](const std::string &W) { return W.c_str(); }),
      How);
}

SmallVector<const SrcMgr::ContentCache *>
filesEntered(const SourceManager &SM) {
  SmallVector<const SrcMgr::ContentCache *> Files;
  for (unsigned I = 0; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    // By its start, since an installed header is marked after it is entered.
    if (Entry.isFile() && Entry.getFile().getContentCache().OrigEntry &&
        !SM.isInSystemHeader(
            SourceLocation::getFromRawEncoding(Entry.getOffset())))
      Files.push_back(&Entry.getFile().getContentCache());
  }
  return Files;
}

} // namespace cuda_tidy
