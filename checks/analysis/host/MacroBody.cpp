#include "analysis/host/MacroBody.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class Reader {
public:
  Reader(Unit &U, SourceLocation At, MacroBody &Body)
      : U(U), At(At), Body(Body) {}

  void read(const MacroInfo &Macro, unsigned Depth);
  bool isOneStatement(const MacroInfo &Macro, unsigned Steps = 0) const;
  /// How often the expansion evaluates \p Parameter. An assert counts as more
  /// than once.
  unsigned evaluations(const MacroInfo &Macro, unsigned Parameter,
                       unsigned Steps = 0) const;

private:
  /// In its own body, a macro's name is that of a function.
  const MacroInfo *macroNamed(const Token &Tok, const MacroInfo &Within) const {
    const IdentifierInfo *Name = Tok.getIdentifierInfo();
    const MacroInfo *Found =
        Name ? U.preprocessor().getMacroDefinitionAtLoc(Name, At).getMacroInfo()
             : nullptr;
    return Found == &Within ? nullptr : Found;
  }
  void readName(ArrayRef<Token> Tokens, size_t Index, unsigned Depth);

  Unit &U;
  SourceLocation At;
  MacroBody &Body;
  llvm::SmallPtrSet<const MacroInfo *, 8> Seen;
};

} // namespace

static int nesting(const Token &Tok) {
  return Tok.isOneOf(tok::l_paren, tok::l_brace) -
         Tok.isOneOf(tok::r_paren, tok::r_brace);
}

static tok::TokenKind kindAt(ArrayRef<Token> Tokens, size_t Index) {
  return Index < Tokens.size() ? Tokens[Index].getKind() : tok::eof;
}

static bool isDeclarator(ArrayRef<Token> Tokens, size_t Index) {
  const tok::TokenKind Before = kindAt(Tokens, Index - 1);
  const tok::TokenKind After = kindAt(Tokens, Index + 1);
  if (Before == tok::star || Before == tok::amp)
    return After == tok::equal;
  return Index > 0 && Tokens[Index - 1].getIdentifierInfo() &&
         !llvm::is_contained({tok::kw_return, tok::kw_else, tok::kw_throw,
                              tok::kw_goto, tok::kw_do, tok::kw_new},
                             Before) &&
         llvm::is_contained(
             {tok::equal, tok::semi, tok::l_paren, tok::l_brace, tok::l_square},
             After);
}

void Reader::readName(ArrayRef<Token> Tokens, size_t Index, unsigned Depth) {
  const StringRef Name = Tokens[Index].getIdentifierInfo()->getName();
  const tok::TokenKind Before = kindAt(Tokens, Index - 1);
  if (Before == tok::coloncolon &&
      kindAt(Tokens, Index - 2) == tok::identifier && !Body.Names.empty())
    return Body.Names.back().push_back(Name);
  if (Before == tok::period || Before == tok::arrow ||
      Before == tok::hashhash || kindAt(Tokens, Index + 1) == tok::hashhash ||
      Name.starts_with("__builtin") || llvm::is_contained(Body.Locals, Name))
    return;
  if (isDeclarator(Tokens, Index)) {
    Body.Locals.push_back(Name);
    Body.Leaks |= Depth == 0;
  } else {
    Body.Names.push_back({Name});
    Body.Leaks |= kindAt(Tokens, Index + 1) == tok::equal;
  }
}

void Reader::read(const MacroInfo &Macro, unsigned Depth) {
  if (!Seen.insert(&Macro).second)
    return;
  const ArrayRef<Token> Tokens = Macro.tokens();
  bool HasOwnLoop = false;
  for (const auto [Index, Tok] : llvm::enumerate(Tokens)) {
    Depth += nesting(Tok);
    HasOwnLoop |= Tok.isOneOf(tok::kw_do, tok::kw_switch, tok::kw_while);
    Body.Throws |= Tok.is(tok::kw_throw);
    Body.Leaks |= Tok.isOneOf(tok::kw_goto, tok::kw_this) ||
                  (Tok.isOneOf(tok::kw_break, tok::kw_continue) && !HasOwnLoop);
    if (Tok.is(tok::kw_return) && kindAt(Tokens, Index + 1) == tok::semi) {
      Body.ReturnsNothing = true;
    } else if (Tok.is(tok::kw_return)) {
      Body.ReturnsValue = true;
      Body.ReturnsOwnLocal =
          kindAt(Tokens, Index + 1) == tok::identifier &&
          kindAt(Tokens, Index + 2) == tok::semi &&
          llvm::is_contained(Body.Locals,
                             Tokens[Index + 1].getIdentifierInfo()->getName());
    }
    if (Tok.isNot(tok::identifier) ||
        Macro.getParameterNum(Tok.getIdentifierInfo()) >= 0)
      continue;
    const MacroInfo *Inner = macroNamed(Tok, Macro);
    if (!Inner)
      readName(Tokens, Index, Depth);
    else if (U.toolkit().isUserCode(Inner->getDefinitionLoc()) ||
             (Index == 0 && Inner->isFunctionLike()))
      read(*Inner, Depth);
  }
}

bool Reader::isOneStatement(const MacroInfo &Macro, unsigned Steps) const {
  const ArrayRef<Token> Tokens = Macro.tokens();
  if (Tokens.empty() || Tokens.back().isNot(tok::r_paren) || Steps == 16)
    return false;
  int Depth = 0;
  for (const Token &Tok : Tokens) {
    if (Depth == 0 && Tok.isOneOf(tok::semi, tok::kw_if))
      return false;
    Depth += nesting(Tok);
  }
  const MacroInfo *Inner = macroNamed(Tokens.front(), Macro);
  return !Inner || !Inner->isFunctionLike() ||
         isOneStatement(*Inner, Steps + 1);
}

unsigned Reader::evaluations(const MacroInfo &Macro, unsigned Parameter,
                             unsigned Steps) const {
  constexpr unsigned NotOnce = 2, MostSteps = 8;
  struct Call {
    const Token *Name;
    unsigned Argument;
  };
  if (Steps == MostSteps || Macro.getNumParams() == 0)
    return NotOnce;
  const IdentifierInfo *Wanted =
      Macro.params()[std::min(Parameter, Macro.getNumParams() - 1)];
  const auto TimesIn = [&](const Call &Around) -> unsigned {
    const MacroInfo *Inner =
        Around.Name ? macroNamed(*Around.Name, Macro) : nullptr;
    if (!Inner || !Inner->isFunctionLike())
      return !Around.Name ||
             !Around.Name->isOneOf(tok::kw_sizeof, tok::kw_decltype);
    return Around.Name->getIdentifierInfo()->isStr("assert")
               ? NotOnce
               : evaluations(*Inner, Around.Argument, Steps + 1);
  };
  SmallVector<Call> Open;
  unsigned Total = 0;
  const Token *Before = nullptr;
  for (const Token &Tok : Macro.tokens()) {
    if (Tok.is(tok::l_paren)) {
      Open.push_back({Before, 0});
    } else if (Tok.is(tok::r_paren) && !Open.empty()) {
      Open.pop_back();
    } else if (Tok.is(tok::comma) && !Open.empty()) {
      ++Open.back().Argument;
    } else if (Tok.getIdentifierInfo() == Wanted &&
               !(Before && Before->is(tok::hash))) {
      unsigned Times = 1;
      for (const Call &Around : Open)
        Times = std::min(Times * TimesIn(Around), NotOnce);
      if (Total += Times; Total >= NotOnce)
        break;
    }
    Before = &Tok;
  }
  return Total;
}

MacroBody::MacroBody(Unit &U, const MacroInfo &Macro, SourceLocation At) {
  Reader Tokens(U, At, *this);
  Tokens.read(Macro, 0);
  EvaluatesOnce =
      Macro.getNumParams() == 1 && Tokens.evaluations(Macro, 0) == 1;
  IsOneStatement = Tokens.isOneStatement(Macro);
}

} // namespace cuda_tidy
