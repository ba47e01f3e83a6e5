#include "fix/MacroBody.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// A build that defines one macro otherwise than this one does.
struct Variant {
  StringRef Name;
  InactiveCode::Definition Defined;
};

class Reader {
public:
  Reader(Unit &U, SourceLocation At, Variant Build, MacroBody &Body)
      : U(U), At(At), Build(Build), Body(Body) {}

  /// Each name that was looked up as a macro.
  mutable llvm::SmallSetVector<StringRef, 8> Consulted;

  const MacroInfo *definitionOf(StringRef Name) const {
    Consulted.insert(Name);
    if (Name == Build.Name)
      return Build.Defined.Macro;
    if (Build.Defined.In)
      for (const auto &[In, Macro] : U.get<InactiveCode>().definitionsOf(Name))
        if (In == Build.Defined.In)
          return Macro;
    return macroAt(U, Name, At);
  }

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
    const MacroInfo *Found = Name ? definitionOf(Name->getName()) : nullptr;
    return Found == &Within ? nullptr : Found;
  }
  void readName(ArrayRef<Token> Tokens, size_t Index, unsigned Depth);

  Unit &U;
  SourceLocation At;
  Variant Build;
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
  if (Tokens.empty() || !Tokens.back().isOneOf(tok::r_paren, tok::identifier) ||
      Steps == 16)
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

static bool startsCondition(const Token &Tok) {
  return Tok.isOneOf(tok::kw_if, tok::kw_constexpr, tok::kw_while, tok::kw_for,
                     tok::kw_switch);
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
  // What follows `if (debug)` or `debug &&` may not run.
  bool IsConditional = false;
  for (const auto [Index, Tok] : llvm::enumerate(Macro.tokens())) {
    IsConditional |= Tok.isOneOf(tok::question, tok::pipepipe) ||
                     (Tok.is(tok::ampamp) &&
                      kindAt(Macro.tokens(), Index + 2) != tok::equal);
    if (const MacroInfo *Inner = macroNamed(Tok, Macro);
        Inner && Inner->isObjectLike())
      IsConditional |= llvm::any_of(Inner->tokens(), startsCondition);
    if (Tok.is(tok::l_paren)) {
      Open.push_back({Before, 0});
    } else if (Tok.is(tok::r_paren) && !Open.empty()) {
      const Token *Name = Open.pop_back_val().Name;
      IsConditional |= Name && startsCondition(*Name);
    } else if (Tok.is(tok::comma) && !Open.empty()) {
      ++Open.back().Argument;
    } else if (Tok.getIdentifierInfo() == Wanted &&
               !(Before && Before->is(tok::hash))) {
      unsigned Times = IsConditional ? NotOnce : 1;
      for (const Call &Around : Open)
        Times = std::min(Times * TimesIn(Around), NotOnce);
      if (Total += Times; Total >= NotOnce)
        break;
    }
    Before = &Tok;
  }
  return Total;
}

std::vector<MacroBody> MacroBody::inEveryBuild(Unit &U, StringRef Name,
                                               SourceLocation At) {
  std::vector<MacroBody> Bodies;
  SmallVector<Variant> Builds{{}};
  llvm::StringSet<> Varied;
  for (size_t Next = 0; Next < Builds.size(); ++Next) {
    MacroBody &Body = Bodies.emplace_back();
    Reader Tokens(U, At, Builds[Next], Body);
    const MacroInfo *Macro = Tokens.definitionOf(Name);
    // `#define CHECK checkCuda` passes its argument on.
    while (Macro && Macro->isObjectLike() && Macro->getNumTokens() == 1 &&
           Macro->tokens()[0].is(tok::identifier)) {
      const StringRef Other = Macro->tokens()[0].getIdentifierInfo()->getName();
      Macro = Tokens.Consulted.contains(Other) ? nullptr
                                               : Tokens.definitionOf(Other);
    }
    if (Macro) {
      Tokens.read(*Macro, 0);
      Body.EvaluatesOnce =
          Macro->getNumParams() == 1 && Tokens.evaluations(*Macro, 0) == 1;
      Body.IsOneStatement = Tokens.isOneStatement(*Macro);
      Body.IsVariadic = Macro->isVariadic();
    }
    InactiveCode &Inactive = U.get<InactiveCode>();
    for (const StringRef Used : Tokens.Consulted) {
      if (!Varied.insert(Used).second)
        continue;
      for (const auto &Other : Inactive.definitionsOf(Used))
        Builds.push_back({Used, Other});
      // Nothing is known of that build, so it counts as one without the macro.
      if (const MacroInfo *Own = macroAt(U, Used, At);
          Own && Inactive.mayHaveUnseenDefinition(Used, *Own, At))
        Builds.push_back({Name, {}});
    }
  }
  return Bodies;
}

} // namespace cuda_tidy
