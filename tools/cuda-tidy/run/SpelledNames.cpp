#include "run/SpelledNames.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_tidy {

static std::vector<clang::Token> tokensOf(StringRef Text) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.LineComment = true;
  clang::Lexer Raw({}, Language, Text.begin(), Text.begin(), Text.end());
  std::vector<clang::Token> All;
  clang::Token Tok;
  for (Raw.LexFromRawLexer(Tok); Tok.isNot(clang::tok::eof);
       Raw.LexFromRawLexer(Tok))
    All.push_back(Tok);
  return All;
}

static StringRef textOf(const clang::Token &Tok) {
  return Tok.is(clang::tok::raw_identifier) ? Tok.getRawIdentifier()
         : Tok.isLiteral() ? StringRef(Tok.getLiteralData(), Tok.getLength())
                           : "";
}

/// The function's name in a string such as "_Z5shiftPf".
static StringRef nameInMangled(StringRef Literal) {
  size_t Length = 0;
  if (!Literal.consume_front("\"_Z"))
    return "";
  for (Literal = Literal.ltrim("NL"); !Literal.consumeInteger(10, Length);
       Literal = Literal.substr(Length))
    if (const StringRef Rest = Literal.substr(Length);
        Rest.empty() || !isDigit(Rest.front()))
      return Literal.take_front(Length);
  return "";
}

void forEachName(StringRef Text,
                 function_ref<void(StringRef, unsigned)> Visit) {
  const std::vector<clang::Token> Tokens = tokensOf(Text);
  unsigned Line = 1, DisabledDepth = 0;
  const char *Counted = Text.begin();
  for (const auto &[At, Tok] : enumerate(Tokens)) {
    if (Tok.is(clang::tok::hash) && Tok.isAtStartOfLine() &&
        At + 2 < Tokens.size()) {
      const StringRef Directive = textOf(Tokens[At + 1]);
      const bool IsZero =
          textOf(Tokens[At + 2]) == "0" &&
          (At + 3 == Tokens.size() || Tokens[At + 3].isAtStartOfLine());
      if (Directive.starts_with("if") && (DisabledDepth > 0 || IsZero))
        ++DisabledDepth;
      else if (DisabledDepth > 0 &&
               (Directive == "endif" ||
                (DisabledDepth == 1 && Directive.starts_with("el"))))
        --DisabledDepth;
    }
    const StringRef Name =
        Tok.isLiteral() ? nameInMangled(textOf(Tok)) : textOf(Tok);
    if (Name.empty() || DisabledDepth > 0)
      continue;
    Line +=
        std::count(std::exchange(Counted, Name.begin()), Name.begin(), '\n');
    Visit(Name, Line);
  }
}

void countNames(const FileSystem &Files, StringRef File,
                StringMap<unsigned> &Counts) {
  if (const auto Text = Files->getBufferForFile(File))
    forEachName((*Text)->getBuffer(),
                [&](StringRef Name, unsigned) { ++Counts[Name]; });
}

} // namespace cuda_tidy
