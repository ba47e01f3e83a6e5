#include "run/PassPlan.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/HeaderSearch.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;
namespace scan = dependency_directives_scan;

namespace cuda_tidy {
namespace {

/// The directives of the toolkit's headers, read once for all passes.
struct ScannedHeader {
  SmallVector<scan::Token, 0> Tokens;
  SmallVector<scan::Directive, 0> Directives;
};
using ScanCache = llvm::StringMap<ScannedHeader>;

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
    ScannedHeader &Header = Entry->second;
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

struct Fingerprint {
  /// Of every token outside the toolkit, with its place.
  llvm::hash_code Tokens = 0;
  /// Whether anything outside the toolkit looked at the target.
  bool AsksForTarget = false;
};

class Fingerprinter : public PreprocessorFrontendAction {
public:
  Fingerprinter(ScanCache &Cache, Fingerprint &Result)
      : Cache(Cache), Result(Result) {}

private:
  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    const SourceManager &SM = PP.getSourceManager();
    const std::shared_ptr<Unit> U = Unit::of(PP);
    DirectivesOnly Getter(Cache, PP, U->toolkit());
    PP.setDependencyDirectivesGetter(Getter);
    PP.IgnorePragmas();
    PP.EnterMainSourceFile();
    Token Tok;
    SmallString<64> Scratch;
    for (PP.Lex(Tok); Tok.isNot(tok::eof); PP.Lex(Tok))
      if (!Tok.isAnnotation() && !U->toolkit().contains(Tok.getLocation()))
        Result.Tokens = llvm::hash_combine(
            Result.Tokens, PP.getSpelling(Tok, Scratch),
            SM.getDecomposedExpansionLoc(Tok.getLocation()).second);
    Result.Tokens = llvm::hash_combine(Result.Tokens,
                                       PP.getDiagnostics().hasErrorOccurred());
    Result.AsksForTarget = U->conditionals().dependsOnPass();
  }

  ScanCache &Cache;
  Fingerprint &Result;
};

} // namespace

std::vector<Coverage> planPasses(Frontend &Clang, bool EveryPass) {
  const TargetList &Targets = Clang.job().Targets;
  if (!Clang.job().isCuda())
    return {{true, Targets}};
  SmallVector<Side> Sides(Targets.begin(), Targets.end());
  Sides.emplace_back();

  ScanCache Cache;
  llvm::MapVector<size_t, Coverage> Groups;
  for (const Side &S : Sides) {
    Fingerprint Seen{Groups.size(), true};
    if (!EveryPass) {
      // The real parse reports whatever goes wrong.
      IgnoringDiagConsumer Quiet;
      Seen = {};
      Clang.run(S, std::make_unique<Fingerprinter>(Cache, Seen), Quiet);
    }
    if (!Seen.AsksForTarget && Groups.empty())
      return {{true, Targets}};
    Coverage &Group = Groups[Seen.Tokens];
    if (S)
      Group.Targets.push_back(*S);
    else
      Group.Host = true;
  }
  return {llvm::make_second_range(Groups).begin(),
          llvm::make_second_range(Groups).end()};
}

} // namespace cuda_tidy
