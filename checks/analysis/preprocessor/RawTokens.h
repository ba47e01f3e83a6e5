// Reads a file's tokens as written, with no preprocessing.

#ifndef CUDA_TIDY_ANALYSIS_PREPROCESSOR_RAWTOKENS_H
#define CUDA_TIDY_ANALYSIS_PREPROCESSOR_RAWTOKENS_H

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace cuda_tidy {

struct RawToken : clang::Token {
  bool isEnd() const { return is(clang::tok::eof); }
  bool startsDirective() const {
    return is(clang::tok::hash) && isAtStartOfLine();
  }
  /// The text of an identifier or keyword; empty for other tokens.
  llvm::StringRef name() const {
    return is(clang::tok::raw_identifier) ? getRawIdentifier() : "";
  }
  /// Whether the next name may be declared. Outside a function, a call follows
  /// other punctuation or a keyword; a declaration, its type.
  bool mayEndType() const {
    using namespace clang::tok;
    return (!name().empty() && name() != "return" && name() != "else") ||
           isOneOf(star, amp, greater, coloncolon, r_paren);
  }
};

class RawTokens {
public:
  /// The tokens from \p Begin to the end of its file.
  RawTokens(clang::SourceLocation Begin, const clang::SourceManager &SM,
            const clang::LangOptions &Language)
      : Text(SM.getBufferData(SM.getFileID(Begin))),
        Source(SM.getLocForStartOfFile(SM.getFileID(Begin)), Language,
               Text.begin(), Text.begin() + SM.getFileOffset(Begin),
               Text.end()) {}

  /// The tokens that start in \p Range, its end excluded.
  RawTokens(clang::SourceRange Range, const clang::SourceManager &SM,
            const clang::LangOptions &Language)
      : RawTokens(Range.getBegin(), SM, Language) {
    End = Range.getEnd();
  }

  void keepComments() { Source.SetCommentRetentionState(true); }

  RawToken next() {
    RawToken Tok;
    Source.LexFromRawLexer(Tok);
    if (End.isValid() && End <= Tok.getLocation())
      Tok.setKind(clang::tok::eof);
    return Tok;
  }

private:
  llvm::StringRef Text;
  clang::Lexer Source;
  clang::SourceLocation End;
};

} // namespace cuda_tidy

#endif
