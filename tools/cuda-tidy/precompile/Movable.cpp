#include "precompile/Movable.h"
#include "analysis/preprocessor/RawTokens.h"
#include "precompile/NamesUsed.h"
#include "run/Serialize.h"
#include "clang/Basic/DiagnosticLex.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cuda_tidy {

/// Clang's own text and the command's, which the layers start with too.
bool MovableFinder::isPredefined(SourceLocation At) const {
  return SM.getFileID(At) == PP.getPredefinesFileID();
}

void MovableFinder::read(const Token &Tok) {
  if (!isInUserCode() || Tok.isAnnotation())
    return;
  Mentioned.insert(Tok.getIdentifierInfo());
  SmallString<64> Scratch;
  Code = llvm::stable_hash_combine(
      Code, llvm::xxh3_64bits(PP.getSpelling(Tok, Scratch)));
  OpenBrackets += Tok.isOneOf(tok::l_brace, tok::l_paren);
  OpenBrackets -= Tok.isOneOf(tok::r_brace, tok::r_paren);
  IsBetweenDeclarations =
      OpenBrackets == 0 && Tok.isOneOf(tok::semi, tok::r_brace);
}

void MovableFinder::readCondition(SourceLocation At) {
  if (!isInUserCode())
    return;
  RawTokens Tokens(At, SM, PP.getLangOpts());
  Tokens.next();
  for (RawToken Tok = Tokens.next(); !Tok.isAtStartOfLine() && !Tok.isEnd();
       Tok = Tokens.next())
    if (!Tok.name().empty())
      Mentioned.insert(PP.getIdentifierInfo(Tok.name()));
}

void MovableFinder::MacroExpands(const Token &Macro,
                                 const MacroDefinition &Body, SourceRange,
                                 const MacroArgs *) {
  if (!isInUserCode())
    return;
  Mentioned.insert(Macro.getIdentifierInfo());
  // A library that moved ahead would take the first numbers.
  HasStopped |= Macro.getIdentifierInfo()->isStr("__COUNTER__");
  // In a condition, no token comes out.
  if (PP.isParsingIfOrElifDirective())
    for (const Token &Tok : Body.getMacroInfo()->tokens())
      Mentioned.insert(Tok.getIdentifierInfo());
}

void MovableFinder::setMacro(const Token &Macro, const MacroInfo *Old,
                             const MacroInfo *New) {
  const IdentifierInfo *Set = Macro.getIdentifierInfo();
  if (HasStopped)
    return;
  if (isInLibrary()) {
    OldDefinitions.try_emplace(Set, Old);
  } else if (!isPredefined(Macro.getLocation())) {
    Mentioned.insert(Set);
    const MacroInfo *Either = New ? New : Old;
    UserMacro &Own = Next.MacrosBefore.emplace_back();
    Own.Name = Set->getName();
    Own.Key = macroKey(Own.Name, Either && Either->isFunctionLike() &&
                                     (!Old || Old->isFunctionLike()));
    Own.Directive = "#undef " + Own.Name + "\n";
    if (New)
      Own.Directive += ("#define " +
                        Lexer::getSourceText(CharSourceRange::getTokenRange(
                                                 New->getDefinitionLoc(),
                                                 New->getDefinitionEndLoc()),
                                             SM, PP.getLangOpts()) +
                        "\n")
                           .str();
    // Clang would not see that a library uses it.
    HasStopped |= New && !PP.getDiagnostics().isIgnored(
                             diag::pp_macro_not_used, New->getDefinitionLoc());
  }
}

void MovableFinder::MacroDefined(const Token &Macro,
                                 const MacroDirective *New) {
  const MacroDirective *Old = New->getPrevious();
  setMacro(Macro, Old && Old->isDefined() ? Old->getMacroInfo() : nullptr,
           New->getMacroInfo());
}

void MovableFinder::MacroUndefined(const Token &Macro,
                                   const MacroDefinition &Old,
                                   const MacroDirective *) {
  setMacro(Macro, Old.getMacroInfo(), nullptr);
}

void MovableFinder::PragmaDirective(SourceLocation At,
                                    PragmaIntroducerKind Kind) {
  if (!isInUserCode() || OpenBrackets > 0 || isPredefined(At))
    return;
  RawTokens Tokens(SM.getSpellingLoc(At), SM, PP.getLangOpts());
  Tokens.next();
  Tokens.next();
  StringRef Word = Tokens.next().name();
  if (Word == "GCC" || Word == "clang")
    Word = Tokens.next().name();
  // Others, such as `pack`, may be meant for the library.
  HasStopped =
      Kind != PIK_HashPragma ||
      !(Word.starts_with("nv_") || Word.starts_with("diag") ||
        llvm::is_contained({"once", "warning", "comment", "message", "region",
                            "endregion", "hd_warning_disable"},
                           Word));
}

void MovableFinder::HasInclude(SourceLocation, StringRef, bool,
                               OptionalFileEntryRef File,
                               SrcMgr::CharacteristicKind) {
  if (!HasStopped && isInLibrary())
    Next.Files += toBytes(File.has_value());
}

/// The checks also read what other targets compile.
void MovableFinder::readSkippedText() {
  for (const auto Skipped = Branches.skippedForOtherPasses();
       SkippedRead < Skipped.size(); ++SkippedRead) {
    if (SM.isInSystemHeader(Skipped[SkippedRead].getBegin()))
      continue;
    RawTokens Tokens(Skipped[SkippedRead], SM, PP.getLangOpts());
    for (RawToken Tok = Tokens.next(); !Tok.isEnd(); Tok = Tokens.next())
      if (!Tok.name().empty())
        Mentioned.insert(PP.getIdentifierInfo(Tok.name()));
  }
}

void MovableFinder::enteredLibrary(FileID) {
  if (HasStopped)
    return;
  readSkippedText();
  const bool IsInUsersSystemHeader =
      !isPredefined(Latest.Hash) && SM.isInSystemHeader(Latest.Hash);
  MustStay = !Latest.IsPlain || IsInUsersSystemHeader ||
             !IsBetweenDeclarations ||
             any(Branches.openBranches() & Varies::ByPass);
  Next = {
      Latest.Ordinal, Latest.Text, "", 0, std::move(Next.MacrosBefore), Code};
  OldDefinitions.clear();
  Next.FollowsTargetTest =
      Branches.ofUser().OfSide + Branches.ofUser().OfTarget > 0;
  ReadsNewFile = false;
}

void MovableFinder::enteredFileOfLibrary(FileID File, bool IsLibrarysOwn) {
  HasStopped |= !IsLibrarysOwn;
  if (HasStopped)
    return;
  const FileEntryRef Ref = *SM.getFileEntryRefForID(File);
  const StringRef Text = SM.getBufferData(File);
  SmallString<256> Path(Ref.getName());
  PP.getFileManager().makeAbsolutePath(Path);
  Next.Files += toBytes(std::string(Path), llvm::xxh3_64bits(Text),
                        SM.isInSystemHeader(SM.getLocForStartOfFile(File)));
  Next.Bytes += Text.size();
  ReadsNewFile |= Entered.insert(Ref).second;
}

void MovableFinder::leftLibrary() {
  if (HasStopped)
    return;
  bool ChangesMacro = false;
  for (const auto &[Macro, Old] : OldDefinitions) {
    const MacroInfo *New = PP.getMacroInfo(Macro);
    if (Old == New || (Old && New && Old->isIdenticalTo(*New, PP, true)))
      continue;
    ChangesMacro = true;
    HasStopped |= Mentioned.contains(Macro);
  }
  HasStopped |= MustStay && (ChangesMacro || ReadsNewFile);
  if (HasStopped)
    return;
  if (ChangesMacro || ReadsNewFile)
    Found.push_back(std::exchange(Next, {}));
  else
    // A repeated <assert.h> stays, so that files with and without it share
    // their precompiled headers. It then counts as the user's code.
    Mentioned.insert_range(llvm::make_first_range(OldDefinitions));
}

} // namespace cuda_tidy
