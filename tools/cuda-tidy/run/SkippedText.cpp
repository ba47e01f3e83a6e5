#include "run/SkippedText.h"
#include "analysis/preprocessor/RawTokens.h"

using namespace clang;

namespace cuda_tidy {

SkippedText::SkippedText(Unit &U, FileID Header, const RangeSet &Skipped) {
  struct Scope {
    bool IsFunction = false;
    StringRef Class;
  };
  SmallVector<Scope> Open(1);
  // The declaration so far.
  Scope Next;
  bool HasClassKey = false, IsPastName = false, IsInDirective = false;
  int Parentheses = 0;
  RawTokens Tokens(U.sources().getLocForStartOfFile(Header), U.sources(),
                   U.context().getLangOpts());
  for (RawToken Previous{}, Tok = Tokens.next(); !Tok.isEnd();
       Previous = std::exchange(Tok, Tokens.next())) {
    IsInDirective =
        Tok.isAtStartOfLine() ? Tok.startsDirective() : IsInDirective;
    const bool IsSkipped = Skipped.overlaps(Tok.getLocation());
    HasError |=
        IsSkipped && Previous.startsDirective() && Tok.name() == "error";
    if (IsInDirective)
      continue;
    HasAssertion |= IsSkipped && Tok.name() == "static_assert";
    if (IsSkipped && !Open.back().IsFunction && Parentheses == 0) {
      HasOperator |= Tok.name() == "operator";
      if (Tok.isOneOf(tok::l_paren, tok::less))
        Names.insert(Previous.name());
      // A member function changes no layout.
      if (Tok.is(tok::semi) && !Next.IsFunction)
        Names.insert(Open.back().Class);
    }
    Parentheses += Tok.is(tok::l_paren) - Tok.is(tok::r_paren);
    if (Parentheses > 0)
      continue;
    if (Tok.is(tok::l_brace))
      Open.push_back({Open.back().IsFunction || Next.IsFunction, Next.Class});
    else if (Tok.is(tok::r_brace) && Open.size() > 1)
      Open.pop_back();
    if (Tok.isOneOf(tok::semi, tok::l_brace, tok::r_brace)) {
      Next = {};
      HasClassKey = IsPastName = false;
    } else if (llvm::is_contained({"struct", "class", "union", "namespace"},
                                  Tok.name())) {
      HasClassKey |= !Previous.isOneOf(tok::less, tok::comma);
    } else if (HasClassKey &&
               (Tok.isOneOf(tok::colon, tok::less) || Tok.name() == "final")) {
      IsPastName = true;
    } else if (HasClassKey && !IsPastName) {
      Next.Class = Tok.name();
    }
    Next.IsFunction = !HasClassKey && (Next.IsFunction || Tok.is(tok::r_paren));
  }
  Names.erase("");
}

} // namespace cuda_tidy
