#include "analysis/builds/InactiveCode.h"
#include "analysis/preprocessor/Preamble.h"

using namespace clang;

namespace cuda_tidy {

using Mention = InactiveCode::Mention;

const MacroInfo *macroAt(Unit &U, StringRef Name, SourceLocation At) {
  Preprocessor &PP = U.preprocessor();
  return PP
      .getMacroDefinitionAtLoc(PP.getIdentifierInfo(Name),
                               U.sources().getExpansionLoc(At))
      .getMacroInfo();
}

RawToken Mention::near(int Steps) const {
  if (At + Steps < Tokens.size())
    return Tokens[At + Steps];
  RawToken End;
  End.startToken();
  End.setKind(tok::eof);
  return End;
}

bool Mention::follows(StringRef Directive) const {
  return near(-2).startsDirective() && near(-1).name() == Directive;
}

bool Mention::namesPrecision() const {
  return near(1).is(tok::less) &&
         (near(2).name() == "float" || near(2).name() == "double") &&
         near(3).isOneOf(tok::greater, tok::comma);
}

static std::vector<RawToken> readAll(RawTokens Text) {
  std::vector<RawToken> All;
  for (RawToken Tok = Text.next(); !Tok.isEnd(); Tok = Text.next())
    All.push_back(Tok);
  return All;
}

/// The `X` of `#ifndef X` or `#if !defined(X)`.
static StringRef absentMacroOf(RawTokens Directive) {
  const StringRef Keyword = Directive.next().name();
  RawToken Tok = Directive.next();
  if (Keyword == "ifndef")
    return Tok.name();
  if (Keyword != "if" || Tok.isNot(tok::exclaim) ||
      Directive.next().name() != "defined")
    return "";
  Tok = Directive.next();
  const StringRef Name = (Tok.is(tok::l_paren) ? Directive.next() : Tok).name();
  if (Tok.is(tok::l_paren))
    Directive.next();
  return Directive.next().isAtStartOfLine() ? Name : "";
}

bool InactiveCode::testsForAbsence(const Branch &B) const {
  return !absentMacroOf({B.Range.getBegin(), SM, U.context().getLangOpts()})
              .empty();
}

const IdentifierInfo *InactiveCode::guardOf(const Branch &B) const {
  const StringRef Name =
      absentMacroOf({B.Range.getBegin(), SM, U.context().getLangOpts()});
  const MacroInfo *Macro =
      Name.empty() ? nullptr : macroAt(U, Name, B.Range.getEnd());
  if (!Macro)
    return nullptr;
  // By offsets, as a second include of the file has other locations.
  const auto [File, Offset] = SM.getDecomposedLoc(Macro->getDefinitionLoc());
  return SM.getFileEntryForID(File) ==
                     SM.getFileEntryForID(SM.getFileID(B.ChainBegin)) &&
                 Offset > SM.getFileOffset(B.Range.getBegin()) &&
                 Offset < SM.getFileOffset(B.Range.getEnd())
             ? U.preprocessor().getIdentifierInfo(Name)
             : nullptr;
}

InactiveCode::InactiveCode(Unit &U) : U(U), SM(U.sources()) {
  const auto Read = [&](const Branch &B, auto &Into) {
    const auto [Entry, IsNew] = Into.try_emplace(B.Range.getBegin());
    if (!IsNew)
      return;
    const std::vector<RawToken> &Tokens = Entry->second =
        readAll({B.Range, SM, U.context().getLangOpts()});
    for (const auto [At, Tok] : llvm::enumerate(Tokens))
      if (!Tok.name().empty())
        Mentions[Tok.name()].push_back({&B, Tokens, At});
  };
  for (const Branch &B : U.conditionals().inactiveBranches())
    // A header that is included again hides nothing new.
    if (!guardOf(B))
      Read(B, Texts);
  for (const Branch &B : U.conditionals().droppedArguments())
    Read(B, Arguments);
}

ArrayRef<Mention> InactiveCode::mentionsOf(StringRef Name) const {
  const auto Found = Mentions.find(Name);
  return Found == Mentions.end() ? ArrayRef<Mention>() : Found->second;
}

bool InactiveCode::mentions(StringRef Name, SourceRange Text) const {
  const SourceRange InFile = SM.getExpansionRange(Text).getAsRange();
  return llvm::any_of(mentionsOf(Name), [&](const Mention &M) {
    return InFile.fullyContains(M.In->Range.getBegin());
  });
}

SmallVector<ArrayRef<RawToken>>
InactiveCode::branchesIn(SourceRange Text) const {
  const SourceRange InFile = SM.getExpansionRange(Text).getAsRange();
  SmallVector<ArrayRef<RawToken>> Found;
  for (auto Next = Texts.lower_bound(InFile.getBegin());
       Next != Texts.end() && Next->first <= InFile.getEnd(); ++Next)
    Found.push_back(Next->second);
  return Found;
}

const MacroInfo *InactiveCode::readMacro(ArrayRef<RawToken> FromName) const {
  Preprocessor &PP = U.preprocessor();
  SmallVector<Token> Line(FromName.drop_front().take_until(
      [](const RawToken &Tok) { return Tok.isAtStartOfLine(); }));
  for (Token &Tok : Line)
    if (Tok.is(tok::raw_identifier))
      PP.LookUpIdentifierInfo(Tok);
  MacroInfo *Macro = PP.AllocateMacroInfo(FromName.front().getLocation());
  ArrayRef<Token> Body = Line;
  if (!Body.empty() && Body[0].is(tok::l_paren) && !Body[0].hasLeadingSpace()) {
    SmallVector<IdentifierInfo *> Parameters;
    for (; Body.size() > 1 && Body[0].isNot(tok::r_paren);
         Body = Body.drop_front()) {
      if (Body[1].is(tok::identifier))
        Parameters.push_back(Body[1].getIdentifierInfo());
      if (Body[1].isNot(tok::ellipsis))
        continue;
      Macro->setIsC99Varargs();
      if (Body[0].isNot(tok::identifier))
        Parameters.push_back(PP.getIdentifierInfo("__VA_ARGS__"));
    }
    Body = Body.drop_front();
    Macro->setIsFunctionLike();
    Macro->setParameterList(Parameters, PP.getPreprocessorAllocator());
  }
  Macro->setTokens(Body, PP.getPreprocessorAllocator());
  return Macro;
}

ArrayRef<InactiveCode::Definition> InactiveCode::definitionsOf(StringRef Name) {
  const auto [Entry, IsNew] = Definitions.try_emplace(Name);
  if (!IsNew)
    return Entry->second;
  const auto Add = [&, &Found = Entry->second](const Mention &M) {
    if (M.follows("define"))
      Found.push_back({M.In, readMacro(M.Tokens.drop_front(M.At))});
  };
  llvm::for_each(mentionsOf(Name), Add);

  Preprocessor &PP = U.preprocessor();
  const MacroInfo *Own = PP.getMacroInfo(PP.getIdentifierInfo(Name));
  const SourceLocation Home = Own ? Own->getDefinitionLoc() : SourceLocation();
  if (Home.isInvalid() || !Own->isFunctionLike() ||
      U.toolkit().isUserCode(Home) || U.toolkit().contains(Home))
    return Entry->second;
  const std::vector<RawToken> Header =
      readAll({SM.getLocForStartOfFile(SM.getFileID(Home)), SM,
               U.context().getLangOpts()});
  for (const auto [At, Tok] : llvm::enumerate(Header))
    if (Tok.name() == Name && Tok.getLocation() != Home)
      Add({nullptr, Header, At});
  return Entry->second;
}

bool InactiveCode::lacks(StringRef New, StringRef Old) const {
  return llvm::any_of(mentionsOf(Old), [&](const Mention &Ported) {
    return Ported.follows("define") &&
           llvm::none_of(mentionsOf(New),
                         [&](const Mention &M) { return M.In == Ported.In; });
  });
}

/// \p Loc, and each `#include` that leads to it.
static SmallVector<SourceLocation> includeChain(SourceLocation Loc,
                                                const SourceManager &SM) {
  SmallVector<SourceLocation> Chain;
  for (Loc = outOfPreamble(SM.getExpansionLoc(Loc), SM); Loc.isValid();
       Loc = outOfPreamble(SM.getIncludeLoc(SM.getFileID(Loc)), SM))
    Chain.push_back(Loc);
  return Chain;
}

SmallVector<InactiveCode::Branch>
InactiveCode::conditionsOf(SourceLocation Loc, SourceLocation Use) const {
  const SmallVector<SourceLocation> ToUse = includeChain(Use, SM);
  SmallVector<Branch> Found;
  for (const SourceLocation Step : includeChain(Loc, SM))
    if (U.toolkit().isUserCode(Step))
      for (const Branch &B : U.conditionals().branchesAround(Step))
        if (!guardOf(B) && llvm::none_of(ToUse, [&](SourceLocation At) {
              return B.Range.fullyContains(At);
            }))
          Found.push_back(B);
  return Found;
}

bool InactiveCode::hasIncludingRival(const Branch &Taken) const {
  return llvm::any_of(mentionsOf("include"), [&](const Mention &M) {
    return M.In->ChainBegin == Taken.ChainBegin && M.near(-1).startsDirective();
  });
}

bool InactiveCode::mayHaveUnseenDefinition(StringRef Name,
                                           const MacroInfo &Macro,
                                           SourceLocation Use) {
  const auto Undefines = [&](const Mention &M) {
    return M.follows("undef") &&
           SM.isBeforeInTranslationUnit(M.In->Range.getBegin(), Use) &&
           llvm::none_of(definitionsOf(Name),
                         [&](const Definition &D) { return D.In == M.In; });
  };
  return llvm::any_of(mentionsOf(Name), Undefines) ||
         llvm::any_of(conditionsOf(Macro.getDefinitionLoc(), Use),
                      [&](const Branch &B) { return hasIncludingRival(B); });
}

bool InactiveCode::isAlwaysDefined(StringRef Name, const MacroInfo &Macro,
                                   SourceLocation Use) {
  const auto IsElse = [&](const Branch &B) {
    return RawTokens(B.Range.getBegin(), SM, U.context().getLangOpts())
               .next()
               .name() == "else";
  };
  for (const Branch &Taken : conditionsOf(Macro.getDefinitionLoc(), Use)) {
    bool HasElse = IsElse(Taken);
    for (const Branch &Rival : U.conditionals().inactiveBranches()) {
      if (Rival.ChainBegin != Taken.ChainBegin)
        continue;
      HasElse |= IsElse(Rival);
      if (llvm::none_of(definitionsOf(Name),
                        [&](const Definition &D) { return D.In == &Rival; }))
        return false;
    }
    if (!HasElse)
      return false;
  }
  return true;
}

bool InactiveCode::isSetByCommand(StringRef Name,
                                  const MacroInfo &Macro) const {
  const SourceLocation Home = Macro.getDefinitionLoc();
  return Home.isValid() &&
         (SM.isWrittenInCommandLineFile(Home) ||
          llvm::any_of(U.conditionals().branchesAround(outOfPreamble(Home, SM)),
                       [&](const Branch &B) {
                         const IdentifierInfo *Guard = guardOf(B);
                         return Guard && Guard->getName() == Name &&
                                U.toolkit().isUserCode(Home);
                       }));
}

bool InactiveCode::isAltered(StringRef Name, SourceLocation At) {
  if (!U.preprocessor().getIdentifierInfo(Name)->hadMacroDefinition())
    return llvm::any_of(mentionsOf(Name),
                        [](const Mention &M) { return M.follows("define"); });
  if (const auto [Known, IsNew] = AlteredMacros.try_emplace(Name); !IsNew)
    return Known->second;
  const MacroInfo *Macro = macroAt(U, Name, At);
  if (!Macro || !U.toolkit().isUserCode(Macro->getDefinitionLoc()))
    return false;
  const bool Result =
      !definitionsOf(Name).empty() ||
      mayHaveUnseenDefinition(Name, *Macro, At) ||
      llvm::any_of(Macro->tokens(), [&](const Token &Tok) {
        return Tok.is(tok::identifier) &&
               isAltered(Tok.getIdentifierInfo()->getName(), At);
      });
  return AlteredMacros[Name] = Result;
}

bool InactiveCode::alters(SourceRange Text) {
  const SourceRange InFile = SM.getExpansionRange(Text).getAsRange();
  if (Texts.empty() || InFile.isInvalid())
    return false;
  const auto [Known, IsNew] =
      AlteredTexts.try_emplace({InFile.getBegin(), InFile.getEnd()});
  if (IsNew)
    Known->second =
        !branchesIn(InFile).empty() ||
        llvm::any_of(
            readAll({{InFile.getBegin(), InFile.getEnd().getLocWithOffset(1)},
                     SM,
                     U.context().getLangOpts()}),
            [&](const RawToken &Tok) {
              return !Tok.name().empty() &&
                     isAltered(Tok.name(), Tok.getLocation());
            });
  return Known->second;
}

} // namespace cuda_tidy
