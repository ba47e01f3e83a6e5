#include "run/Scan.h"
#include "precompile/MovedIncludes.h"
#include "run/Differences.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/HeaderSearch.h"

using namespace clang;

namespace cuda_tidy {

namespace scan = dependency_directives_scan;

namespace {

/// Lets the preprocessor skip all but the directives of libraries, which makes
/// it several times faster.
struct DirectivesOnly : DependencyDirectivesGetter {
  DirectivesOnly(llvm::StringMap<Scanner::Header> &Cache,
                 ArrayRef<std::string> Watched, bool WatchesAll)
      : Cache(Cache), Watched(Watched), WatchesAll(WatchesAll) {}

  std::unique_ptr<DependencyDirectivesGetter> cloneFor(FileManager &) override {
    return std::make_unique<DirectivesOnly>(*this);
  }

  std::optional<ArrayRef<scan::Directive>>
  operator()(FileEntryRef File) override {
    Preprocessor &PP = U->preprocessor();
    if (llvm::any_of(Watched, [&](StringRef Path) {
          return PP.getFileManager().getOptionalFileRef(Path) == File;
        })) {
      WatchedFiles.insert(File);
      return std::nullopt;
    }
    const auto [Entry, IsNew] = Cache.try_emplace(File.getName());
    Scanner::Header &Header = Entry->second;
    if (IsNew) {
      auto Text = PP.getFileManager().getBufferForFile(File);
      const bool IsSkippable =
          U->toolkit().contains(File) ||
          (Text &&
           !(WatchesAll && (*Text)->getBuffer().contains("__CUDA_ARCH")) &&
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

  bool watches(SourceLocation Loc) const {
    const SourceManager &SM = U->sources();
    const auto File =
        SM.getFileEntryRefForID(SM.getFileID(SM.getExpansionLoc(Loc)));
    return WatchesAll ? !U->toolkit().contains(Loc)
                      : File && WatchedFiles.contains(*File);
  }

  llvm::StringMap<Scanner::Header> &Cache;
  ArrayRef<std::string> Watched;
  bool WatchesAll;
  Unit *U = nullptr;
  llvm::DenseSet<const FileEntry *> WatchedFiles;
};

/// It builds no AST, but clang loads a precompiled header only for one.
class ScanAction : public ASTFrontendAction {
public:
  ScanAction(const Job &J, const Start &From, Side S, DirectivesOnly Libraries,
             Scan &Result)
      : J(J), From(From), S(S), Libraries(std::move(Libraries)),
        Result(Result) {}

private:
  bool PrepareToExecuteAction(CompilerInstance &Compiler) override {
    startFrom(From.Layers, Compiler);
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Libraries.U = Unit::of(Compiler.getPreprocessor()).get();
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override;
  void add(llvm::hash_code &Hash, const Token &Tok, bool IsTargetNumber) const;

  const Job &J;
  Start From;
  Side S;
  DirectivesOnly Libraries;
  Scan &Result;
};

} // namespace

void ScanAction::add(llvm::hash_code &Hash, const Token &Tok,
                     bool IsTargetNumber) const {
  SmallString<64> Scratch;
  const Unit &U = *Libraries.U;
  Hash = llvm::hash_combine(
      Hash,
      IsTargetNumber ? "__CUDA_ARCH__"
                     : U.preprocessor().getSpelling(Tok, Scratch),
      U.sources().getDecomposedExpansionLoc(Tok.getLocation()).second);
}

void ScanAction::ExecuteAction() {
  Unit &U = *Libraries.U;
  Preprocessor &PP = U.preprocessor();
  finishLoading(PP);
  switchSide(PP, J, From, S);
  PP.setDependencyDirectivesGetter(Libraries);
  MovableFinder *Includes = nullptr;
  if (From.Layers.empty()) {
    auto Owned = std::make_unique<MovableFinder>(
        PP, U.toolkit(), U.conditionals(), Result.Movable);
    Includes = Owned.get();
    PP.addPPCallbacks(std::move(Owned));
    Result.LanguageFlags = languageFlags(getCompilerInstance().getInvocation());
  } else {
    PP.addPPCallbacks(
        std::make_unique<MovedIncludes>(PP, U.toolkit(), From.Layers));
  }
  PP.IgnorePragmas();
  PP.EnterMainSourceFile();
  TargetNumbers Numbers(U);
  llvm::DenseSet<SourceLocation> Expansions;
  Token Tok;
  for (PP.Lex(Tok); Tok.isNot(tok::eof); PP.Lex(Tok)) {
    if (Includes)
      Includes->read(Tok);
    if (Tok.isAnnotation())
      continue;
    if (U.toolkit().isUserCode(Tok.getLocation())) {
      const bool IsNumber = Numbers.read(Tok);
      add(Result.UserTokens, Tok, IsNumber);
      if (IsNumber)
        Expansions.insert(U.sources().getTopMacroCallerLoc(Tok.getLocation()));
    } else if (Libraries.watches(Tok.getLocation())) {
      add(Result.LibraryTokens, Tok, false);
    }
  }
  Result.NumberArguments = Numbers.Arguments.size();
  Result.NumberOperands = Numbers.Operands;
  Result.HasErrors = PP.getDiagnostics().hasErrorOccurred();
  Result.Asked = U.conditionals().ofUser();
  // One that is quoted or pasted yields no token.
  Result.OnlyUsesNumber = Result.Asked.OfTarget == Expansions.size();
  Result.DependsOnPass = U.conditionals().dependsOnPass();
}

static Scan runScan(Frontend &Clang, const Start &From, Side S,
                    DirectivesOnly Libraries) {
  Scan Result;
  // The real parse reports whatever goes wrong.
  IgnoringDiagConsumer Quiet;
  Clang.run(From.BuiltFor,
            std::make_unique<ScanAction>(Clang.job(), From, S,
                                         std::move(Libraries), Result),
            Quiet);
  return Result;
}

Scan Scanner::scan(Side S, ArrayRef<std::string> Watched) {
  return runScan(Clang, {{}, S}, S, {Headers, Watched, WatchesAll});
}

Scan Scanner::scanFrom(const Start &From, Side S) {
  return runScan(Clang, From, S, {Headers, {}, WatchesAll});
}

} // namespace cuda_tidy
