#include "analysis/preprocessor/WrittenTokens.h"
#include "analysis/preprocessor/Preamble.h"
#include "analysis/preprocessor/RawTokens.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class Expander {
public:
  explicit Expander(Unit &U) : U(U) {}

  void addFile(SourceLocation Start);

  std::vector<WrittenToken> Tokens;

private:
  void add(const Token &Tok, SourceLocation Loc);

  Unit &U;
  llvm::SmallPtrSet<const MacroInfo *, 8> Expanding;
  bool ExpectsArguments = false;
  unsigned ArgumentDepth = 0;
};

} // namespace

void Expander::add(const Token &Tok, SourceLocation Loc) {
  if ((std::exchange(ExpectsArguments, false) && Tok.is(tok::l_paren)) ||
      ArgumentDepth > 0) {
    ArgumentDepth += Tok.is(tok::l_paren) - Tok.is(tok::r_paren);
    return;
  }
  Preprocessor &PP = U.preprocessor();
  const IdentifierInfo *Name =
      Tok.is(tok::raw_identifier) ? PP.getIdentifierInfo(Tok.getRawIdentifier())
                                  : Tok.getIdentifierInfo();
  if (!Name) {
    Tokens.push_back({tok::getPunctuatorSpelling(Tok.getKind()), Loc});
    return;
  }
  const MacroInfo *Macro = PP.getMacroDefinitionAtLoc(Name, Loc).getMacroInfo();
  if (!Macro || Macro->isBuiltinMacro() || Expanding.contains(Macro) ||
      (Name->getName().ends_with("__") &&
       U.toolkit().contains(Macro->getDefinitionLoc()))) {
    Tokens.push_back({Name->getName(), Loc});
    return;
  }
  if (U.toolkit().isUserCode(Macro->getDefinitionLoc()) &&
      llvm::none_of(Macro->tokens(), [](const Token &Inner) {
        return Inner.is(tok::hashhash);
      })) {
    Expanding.insert(Macro);
    for (const Token &Inner : Macro->tokens())
      if (!llvm::is_contained(Macro->params(), Inner.getIdentifierInfo()))
        add(Inner, Loc);
    Expanding.erase(Macro);
  }
  ExpectsArguments |= Macro->isFunctionLike();
}

void Expander::addFile(SourceLocation Start) {
  RawTokens Source(Start, U.sources(), U.preprocessor().getLangOpts());
  size_t Depth = 0;
  bool IsTaken = true;
  ArgumentDepth = 0;
  for (RawToken Tok = Source.next(); !Tok.isEnd();) {
    if (!Tok.startsDirective()) {
      if (IsTaken)
        add(Tok, Tok.getLocation());
      Tok = Source.next();
      continue;
    }
    Tok = Source.next();
    if (!Tok.isAtStartOfLine()) {
      Depth += Tok.name().starts_with("if");
      Depth -= Tok.name() == "endif";
    }
    while (!Tok.isEnd() && !Tok.isAtStartOfLine())
      Tok = Source.next();
    IsTaken =
        U.conditionals().branchesAround(Tok.getLocation()).size() == Depth;
  }
}

ArrayRef<FileID> userFiles(Unit &U) {
  struct List {
    explicit List(Unit &U) {
      const SourceManager &SM = U.sources();
      Files = preambleFiles();
      // The other entries of a precompiled header are a library's.
      for (unsigned I = 1; I < SM.local_sloc_entry_size(); ++I) {
        const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
        const auto At = SourceLocation::getFromRawEncoding(Entry.getOffset());
        if (Entry.isFile() && Entry.getFile().getContentCache().OrigEntry &&
            U.toolkit().isUserCode(At))
          Files.push_back(SM.getFileID(At));
      }
    }
    std::vector<FileID> Files;
  };
  return U.get<List>().Files;
}

std::vector<WrittenToken> writtenTokens(Unit &U) {
  Expander Text(U);
  for (const FileID File : userFiles(U))
    Text.addFile(U.sources().getLocForStartOfFile(File));
  return std::move(Text.Tokens);
}

} // namespace cuda_tidy
