#include "fix/SourceEdits.h"
#include "analysis/preprocessor/RawTokens.h"
#include "clang/Lex/MacroArgs.h"

using namespace clang;

namespace cuda_tidy {

CharSourceRange SourceEdits::inFile(SourceRange Tokens) const {
  return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Tokens), SM,
                                  Language);
}

bool SourceEdits::isInFile(SourceRange Tokens) const {
  const CharSourceRange Range = inFile(Tokens);
  // An argument of a macro that another macro's body uses maps to that body.
  const CharSourceRange Use = SM.getExpansionRange(Tokens);
  return Range.isValid() && Use.getAsRange().fullyContains(Range.getBegin());
}

bool SourceEdits::isSpelledInPlace(SourceLocation Loc) const {
  return SM.getSpellingLoc(Loc) == SM.getFileLoc(Loc);
}

StringRef SourceEdits::text(SourceRange Tokens) const {
  return isInFile(Tokens) ? Lexer::getSourceText(inFile(Tokens), SM, Language)
                          : "";
}

bool SourceEdits::checkEditable(Fix &F, CharSourceRange Range) const {
  if (Range.isInvalid())
    F.decline("the edit would fall inside the body of a macro");
  else if (!Toolkit.isUserCode(Range.getBegin()))
    F.decline("the edit would fall in a system header");
  else if (!F.mayChangeQuoted() && Quoted.overlaps(Range.getBegin()))
    F.decline("a macro also uses this argument as text");
  else
    requireOneBranch(F, Range.getAsRange());
  return !F.isDeclined();
}

void SourceEdits::requireOneBranch(Fix &F, SourceRange Tokens) const {
  const SourceRange Text = SM.getExpansionRange(Tokens).getAsRange();
  if (Text.isInvalid())
    return;
  RawTokens Rest(Text, SM, Language);
  for (RawToken Tok = Rest.next(); !Tok.isEnd(); Tok = Rest.next())
    if (const StringRef Name = Tok.startsDirective() ? Rest.next().name() : "";
        Name.starts_with("if") || Name.starts_with("el") || Name == "endif")
      return F.decline("the preprocessor chooses a part of this code");
}

/// Keeps new text from running into the word before it, as in `return(x)`.
std::string SourceEdits::spacedAt(SourceLocation Loc, const Twine &New) const {
  const bool FollowsWord =
      SM.getFileOffset(Loc) > 0 &&
      isAsciiIdentifierContinue(SM.getCharacterData(Loc)[-1]);
  return ((FollowsWord ? " " : "") + New).str();
}

void SourceEdits::replace(Fix &F, SourceRange Tokens, const Twine &New) const {
  const auto Range = isInFile(Tokens) ? inFile(Tokens) : CharSourceRange();
  if (checkEditable(F, Range))
    F.add(FixItHint::CreateReplacement(Range, spacedAt(Range.getBegin(), New)));
}

void SourceEdits::remove(Fix &F, SourceRange Tokens) const {
  auto Range = isInFile(Tokens) ? inFile(Tokens) : CharSourceRange();
  if (!checkEditable(F, Range))
    return;
  const auto [File, Offset] = SM.getDecomposedLoc(Range.getBegin());
  const StringRef Text = SM.getBufferData(File);
  StringRef Before = Text.take_front(Offset).rtrim(" \t");
  const StringRef After =
      Text.drop_front(SM.getFileOffset(Range.getEnd())).ltrim(" \t\r");
  if (After.starts_with("\n") && Before.consume_back("\n"))
    Before.consume_back("\r");
  Range.setBegin(SM.getComposedLoc(File, Before.size()));
  F.add(FixItHint::CreateRemoval(Range));
}

void SourceEdits::replaceInToken(Fix &F, SourceLocation Loc, StringRef Old,
                                 StringRef New) const {
  CharSourceRange Range;
  if (isSpelledInPlace(Loc)) {
    const SourceLocation Begin = SM.getFileLoc(Loc);
    Range = CharSourceRange::getCharRange(
        Begin, Begin.getLocWithOffset(static_cast<int>(Old.size())));
  }
  if (!checkEditable(F, Range))
    return;
  if (Lexer::getSourceText(Range, SM, Language) != Old)
    return F.decline("'" + Old + "' is not written as plain characters");
  F.add(FixItHint::CreateReplacement(Range, New));
}

void SourceEdits::surround(Fix &F, SourceRange Tokens, const Twine &Before,
                           const Twine &After) const {
  const auto Range = isInFile(Tokens) ? inFile(Tokens) : CharSourceRange();
  if (!checkEditable(F, Range))
    return;
  if (!Before.str().empty())
    F.add(FixItHint::CreateInsertion(Range.getBegin(),
                                     spacedAt(Range.getBegin(), Before)));
  if (!After.str().empty())
    F.add(FixItHint::CreateInsertion(Range.getEnd(), After.str()));
}

void SourceEdits::wrap(Fix &F, const Expr &E, const Twine &Callee) const {
  if (isa<ParenExpr>(E.IgnoreImpCasts()) && isSpelledInPlace(E.getBeginLoc()))
    surround(F, E.getSourceRange(), Callee, "");
  else
    surround(F, E.getSourceRange(), Callee + "(", ")");
}

void SourceEdits::cast(Fix &F, const Expr &E, StringRef Type) const {
  if (Language.CPlusPlus)
    wrap(F, E, "static_cast<" + Type + ">");
  else
    wrap(F, E, "(" + Type + ")");
}

static bool usesSpelling(ArrayRef<Token> Body, size_t At) {
  if (At + 1 < Body.size() && Body[At + 1].is(tok::hashhash))
    return true;
  if (At > 0 && Body[At - 1].is(tok::hash))
    return true;
  // `, ##__VA_ARGS__` only swallows the comma.
  return At > 1 && Body[At - 1].is(tok::hashhash) &&
         Body[At - 2].isNot(tok::comma);
}

void SourceEdits::MacroExpands(const Token &, const MacroDefinition &Macro,
                               SourceRange Range, const MacroArgs *Arguments) {
  if (!Arguments || !Toolkit.isUserCode(Range.getBegin()))
    return;
  const MacroInfo &Info = *Macro.getMacroInfo();
  for (const auto [At, Tok] : llvm::enumerate(Info.tokens())) {
    const IdentifierInfo *Name = Tok.getIdentifierInfo();
    if (!Name || !usesSpelling(Info.tokens(), At))
      continue;
    const int Parameter = Info.getParameterNum(Name);
    if (Parameter < 0)
      continue;
    for (const Token *Part = Arguments->getUnexpArgument(Parameter);
         Part->isNot(tok::eof); ++Part) {
      const SourceLocation Begin = SM.getFileLoc(Part->getLocation());
      const unsigned Length =
          isSpelledInPlace(Part->getLocation()) ? Part->getLength() : 1;
      Quoted.add({Begin, Begin.getLocWithOffset(static_cast<int>(Length) - 1)});
    }
  }
}

} // namespace cuda_tidy
