#include "run/SpelledNames.h"
#include "clang/Lex/Lexer.h"

using namespace llvm;

namespace cuda_tidy {

void countNames(const FileSystem &Files, StringRef File,
                StringMap<unsigned> &Counts) {
  const auto Text = Files->getBufferForFile(File);
  if (!Text)
    return;
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.LineComment = true;
  clang::Lexer Raw({}, Language, (*Text)->getBufferStart(),
                   (*Text)->getBufferStart(), (*Text)->getBufferEnd());
  clang::Token Tok;
  for (Raw.LexFromRawLexer(Tok); Tok.isNot(clang::tok::eof);
       Raw.LexFromRawLexer(Tok))
    if (Tok.is(clang::tok::raw_identifier))
      ++Counts[Tok.getRawIdentifier()];
}

} // namespace cuda_tidy
