#include "run/Scan.h"
#include "analysis/code/Unit.h"
#include "precompile/Layers.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/HeaderSearch.h"

using namespace clang;
namespace scan = dependency_directives_scan;

namespace cuda_tidy {
namespace {

using ScanCache = llvm::StringMap<Scanner::Header>;

/// Lets the preprocessor skip all but the directives of the toolkit and of the
/// C and C++ libraries, which makes it several times faster.
class DirectivesOnly : public DependencyDirectivesGetter {
public:
  DirectivesOnly(ScanCache &Cache, Preprocessor &PP,
                 const ToolkitHeaders &Toolkit)
      : Cache(Cache), PP(PP), Toolkit(Toolkit) {}

  std::unique_ptr<DependencyDirectivesGetter> cloneFor(FileManager &) override {
    return std::make_unique<DirectivesOnly>(*this);
  }

  std::optional<ArrayRef<scan::Directive>>
  operator()(FileEntryRef File) override {
    const auto [Entry, IsNew] = Cache.try_emplace(File.getName());
    Scanner::Header &Header = Entry->second;
    if (IsNew) {
      auto Text = PP.getFileManager().getBufferForFile(File);
      const bool IsSkippable =
          Toolkit.contains(File) ||
          (Text && !(*Text)->getBuffer().contains("__CUDA_ARCH") &&
           SrcMgr::isSystem(PP.getHeaderSearchInfo().getFileDirFlavor(File)));
      if (!Text || !IsSkippable ||
          scanSourceForDependencyDirectives((*Text)->getBuffer(), Header.Tokens,
                                            Header.Directives))
        Header.Directives.clear();
    }
    if (Header.Directives.empty())
      return std::nullopt;
    return Header.Directives;
  }

private:
  ScanCache &Cache;
  Preprocessor &PP;
  const ToolkitHeaders &Toolkit;
};

class ScanAction : public PreprocessorFrontendAction {
public:
  ScanAction(ScanCache &Cache, Scan &Result) : Cache(Cache), Result(Result) {}

private:
  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    const SourceManager &SM = PP.getSourceManager();
    const std::shared_ptr<Unit> U = Unit::of(PP);
    DirectivesOnly Getter(Cache, PP, U->toolkit());
    PP.setDependencyDirectivesGetter(Getter);
    auto Owned = std::make_unique<MovableFinder>(
        PP, U->toolkit(), U->conditionals(), Result.Movable);
    MovableFinder &Includes = *Owned;
    PP.addPPCallbacks(std::move(Owned));
    PP.IgnorePragmas();
    PP.EnterMainSourceFile();
    Token Tok;
    SmallString<64> Scratch;
    for (PP.Lex(Tok); Tok.isNot(tok::eof); PP.Lex(Tok)) {
      Includes.read(Tok);
      if (!Tok.isAnnotation() && !U->toolkit().contains(Tok.getLocation()))
        Result.Tokens = llvm::hash_combine(
            Result.Tokens, PP.getSpelling(Tok, Scratch),
            SM.getDecomposedExpansionLoc(Tok.getLocation()).second);
    }
    Result.Tokens = llvm::hash_combine(Result.Tokens,
                                       PP.getDiagnostics().hasErrorOccurred());
    Result.AsksForTarget = U->conditionals().dependsOnPass();
    Result.LanguageFlags = languageFlags(getCompilerInstance().getInvocation());
  }

  ScanCache &Cache;
  Scan &Result;
};

} // namespace

const Scan &Scanner::scan(Side S) {
  const auto [Entry, IsNew] = Scans.try_emplace(S);
  // The real parse reports whatever goes wrong.
  if (IgnoringDiagConsumer Quiet; IsNew)
    Clang.run(S, std::make_unique<ScanAction>(Headers, Entry->second), Quiet);
  return Entry->second;
}

} // namespace cuda_tidy
