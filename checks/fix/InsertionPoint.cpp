#include "fix/InsertionPoint.h"
#include "analysis/preprocessor/RawTokens.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// Kept, since every finding in a file may ask about the same place.
struct Outline {
  explicit Outline(Unit &U) {
    const SourceManager &SM = U.sources();
    for (const Decl *D : U.code().topLevel())
      Declarations.add(SM.getExpansionRange(D->getSourceRange()).getAsRange(),
                       D);
  }

  RangeMap<const Decl *> Declarations;
  llvm::DenseMap<const Decl *, SourceLocation> Starts;
  llvm::DenseMap<FileID, StringRef> LineEnds;
};

} // namespace

const Decl *topLevelDeclAt(Unit &U, SourceLocation Loc) {
  const SourceManager &SM = U.sources();
  for (const Decl *D : U.get<Outline>().Declarations.around(Loc))
    if (SM.isWrittenInSameFile(SM.getExpansionLoc(D->getBeginLoc()), Loc))
      return D;
  return nullptr;
}

/// Where the text that belongs to the declaration at \p Begin starts: its
/// comment, and the attributes, pragmas and empty macros that the AST omits.
static SourceLocation startOfOwnText(Unit &U, SourceLocation Begin) {
  const SourceManager &SM = U.sources();
  RawTokens Tokens({SM.getLocForStartOfFile(SM.getFileID(Begin)), Begin}, SM,
                   U.context().getLangOpts());
  Tokens.keepComments();
  SourceLocation Start;
  bool IsOnlyComments = true, InDirective = false;
  unsigned LastLine = 0;
  const auto DropDetachedComment = [&](SourceLocation Next) {
    if (IsOnlyComments && SM.getSpellingLineNumber(Next) > LastLine + 1)
      Start = {};
  };
  for (RawToken Tok = Tokens.next(); !Tok.isEnd(); Tok = Tokens.next()) {
    if (Tok.isAtStartOfLine())
      InDirective = false;
    if (Start.isValid())
      DropDetachedComment(Tok.getLocation());
    if (Tok.startsDirective())
      InDirective = Tokens.next().name() != "pragma" ||
                    !Tokens.next().name().ends_with("_disable");
    if (InDirective || Tok.isOneOf(tok::semi, tok::r_brace)) {
      Start = {};
      IsOnlyComments = true;
      continue;
    }
    if (Start.isInvalid() && (Tok.isNot(tok::comment) || Tok.isAtStartOfLine()))
      Start = Tok.getLocation();
    IsOnlyComments &= Tok.is(tok::comment);
    LastLine = SM.getSpellingLineNumber(Tok.getEndLoc());
  }
  DropDetachedComment(Begin);
  return Start.isValid() ? Start : Begin;
}

SourceLocation placeBefore(Unit &U, const Decl &Anchor, SourceLocation Use) {
  const SourceManager &SM = U.sources();
  SourceLocation &Start = U.get<Outline>().Starts[&Anchor];
  if (Start.isInvalid())
    Start = startOfOwnText(U, SM.getExpansionLoc(Anchor.getBeginLoc()));
  SourceLocation Place = Start;
  for (const Conditionals::Branch &B : U.conditionals().branchesAround(Place)) {
    if (!any(B.Condition & Varies::ByPass) && B.Range.fullyContains(Use))
      continue;
    const auto [File, Offset] = SM.getDecomposedLoc(B.ChainBegin);
    const size_t Hash = SM.getBufferData(File).rfind('#', Offset);
    Place = SM.getComposedLoc(File, Hash);
  }
  // A chain can open inside a namespace or function that began before it.
  if (const Decl *Around = topLevelDeclAt(U, Place);
      Around && SM.getExpansionLoc(Around->getBeginLoc()) < Place)
    return placeBefore(U, *Around, Use);
  return Place;
}

/// The start of the `#define` whose body holds \p Loc; invalid if none does.
static SourceLocation startOfDefinition(const SourceManager &SM,
                                        SourceLocation Loc) {
  const auto [File, Offset] = SM.getDecomposedLoc(Loc);
  const StringRef Text = SM.getBufferData(File);
  size_t Line = Text.rfind('\n', Offset) + 1;
  while (Line > 0 && Text.take_front(Line - 1).rtrim('\r').ends_with("\\"))
    Line = Text.rfind('\n', Line - 1) + 1;
  const size_t First = Text.find_first_not_of(" \t\xEF\xBB\xBF", Line);
  return Text[First] == '#' ? SM.getComposedLoc(File, First) : SourceLocation();
}

SourceLocation fileScopeBefore(Unit &U, SourceLocation Use) {
  const Decl *Around = topLevelDeclAt(U, Use);
  return Around ? placeBefore(U, *Around, Use)
                : startOfDefinition(U.sources(), Use);
}

static StringRef lineEndOf(Unit &U, FileID File) {
  StringRef &LineEnd = U.get<Outline>().LineEnds[File];
  if (LineEnd.empty())
    LineEnd = U.sources().getBufferData(File).detectEOL();
  return LineEnd;
}

std::string newLineLike(Unit &U, SourceLocation Loc) {
  const auto [File, Offset] = U.sources().getDecomposedExpansionLoc(Loc);
  const StringRef Text = U.sources().getBufferData(File);
  const StringRef Line = Text.substr(Text.find_last_of("\r\n", Offset) + 1);
  return (lineEndOf(U, File) + Line.take_while(isHorizontalWhitespace)).str();
}

void addAfter(Unit &U, Fix &F, SourceLocation Token, SourceLocation Like,
              const Twine &Statements) {
  const SourceManager &SM = U.sources();
  if (Token.isMacroID())
    return F.decline("the edit would fall inside the body of a macro");
  SourceLocation Last = Token;
  RawTokens Tokens(Token.getLocWithOffset(1), SM, U.context().getLangOpts());
  Tokens.keepComments();
  const auto IsOnItsLine = [&](const RawToken &Tok) {
    return !Tok.isEnd() && SM.getSpellingLineNumber(Tok.getLocation()) ==
                               SM.getSpellingLineNumber(Token);
  };
  RawToken Next = Tokens.next();
  for (; Next.is(tok::comment) && IsOnItsLine(Next); Next = Tokens.next())
    Last = Next.getLocation();
  const std::string Break = IsOnItsLine(Next) ? " " : newLineLike(U, Like);
  U.edits().surround(
      F, Last, "",
      Break + llvm::join(llvm::split(Statements.str(), '\n'), Break));
}

void fenceLines(Unit &U, Fix &F, SourceRange Tokens, const Twine &Test) {
  const SourceManager &SM = U.sources();
  const StringRef Code = U.edits().text(Tokens);
  if (Code.empty())
    return F.decline("the edit would fall inside the body of a macro");
  const auto [File, Begin] = SM.getDecomposedExpansionLoc(Tokens.getBegin());
  const StringRef Text = SM.getBufferData(File);
  const size_t Start = Text.rfind('\n', Begin) + 1;
  const StringRef Rest =
      Text.drop_front(Begin + Code.size()).take_until(isVerticalWhitespace);
  if (!Text.slice(Start, Begin).trim().empty() ||
      !(Rest.trim().empty() || Rest.ltrim().starts_with("//")))
    F.decline("it shares its line with other code");
  U.edits().requireOneBranch(F, Tokens);
  // One edit, so that the fences of neighbours keep their order.
  const size_t End = Rest.end() - Text.begin();
  const StringRef Break = lineEndOf(U, File);
  F.add(FixItHint::CreateReplacement(
      CharSourceRange::getCharRange(SM.getComposedLoc(File, Start),
                                    SM.getComposedLoc(File, End)),
      ("#if " + Test + Break + Text.slice(Start, End) + Break + "#endif")
          .str()));
}

void insertLines(Unit &U, Fix &F, SourceLocation Place, StringRef Lines) {
  const auto [File, Offset] = U.sources().getDecomposedLoc(Place);
  const StringRef Buffer = U.sources().getBufferData(File);
  StringRef Before = Buffer.take_front(Offset).rtrim(" \t");
  Before.consume_front("\xEF\xBB\xBF");
  const bool StartsLine = Before.empty() || Before.ends_with("\n");
  const StringRef LineEnd = lineEndOf(U, File);
  F.add(FixItHint::CreateInsertion(
      Place,
      (StartsLine ? StringRef() : LineEnd).str() +
          llvm::join(llvm::to_vector(llvm::split(Lines, '\n')), LineEnd),
      /*BeforePreviousInsertions=*/true));
}

} // namespace cuda_tidy
