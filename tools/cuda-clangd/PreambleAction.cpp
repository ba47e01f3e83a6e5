// Takes part in the parse that builds clangd's preamble. It runs inside
// libclang-cpp, where the linker cannot reach, but a registered plugin can.

#include "Dialect.h"
#include "PreambleLog.h"
#include "analysis/code/ToolkitHeaders.h"
#include "parse/DeferredChecks.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class PreambleConsumer : public SemaConsumer {
public:
  explicit PreambleConsumer(CompilerInstance &Compiler)
      : Toolkit(Compiler.getPreprocessor()),
        StoreLog(recordPreamble(Compiler.getPreprocessor())),
        Macros(enterDialect(Compiler)) {}

private:
  void InitializeSema(Sema &S) override { State = &S; }

  /// Clangd skips the bodies in headers, but the checks follow calls into them.
  bool shouldSkipFunctionBody(Decl *D) override {
    return !D->getLangOpts().CUDA || !Toolkit.isUserCode(D->getLocation());
  }

  void HandleTranslationUnit(ASTContext &) override {
    StoreLog();
    if (Macros)
      Macros->EndOfMainFile();
    dropChecksOfUnemittedFunctions(*State);
  }

  ToolkitHeaders Toolkit;
  std::function<void()> StoreLog;
  PPCallbacks *Macros;
  Sema *State = nullptr;
};

class PreambleAction : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &) override {
    return Compiler.getPreprocessorOpts().GeneratePreamble;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<PreambleConsumer>(Compiler);
  }
};

} // namespace

static const FrontendPluginRegistry::Add<PreambleAction>
    Registration("cuda-preamble", "Prepares the preamble for the CUDA checks.");

} // namespace cuda_tidy
