#include "portability/removed-api/DebugFlags.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"

using namespace clang;

namespace cuda_tidy {

static bool passesDebugFlag(Unit &U, const ParsedNames::Call &Call) {
  if (Call.Arguments.size() < 2 || !Call.Candidate ||
      frameworkOf(Call.Candidate) != Framework::DeviceAlgorithm ||
      !U.toolkit().contains(Call.Candidate->getLocation()))
    return false;
  const Expr *Stream = Call.Arguments.end()[-2];
  const auto *Zero = dyn_cast<IntegerLiteral>(Stream->IgnoreParenImpCasts());
  const QualType Type = Stream->getType();
  return Call.Arguments.back()->getType()->isBooleanType() &&
         (Zero ? Zero->getValue() == 0
               : Type->isNullPtrType() || isa<GNUNullExpr>(Stream) ||
                     frameworkOf(Type) == Framework::StreamClass ||
                     nameOf(Type->getPointeeCXXRecordDecl()) == "CUstream_st");
}

std::vector<const ParsedNames::Call *> callsWithDebugFlag(Unit &U) {
  const SourceManager &SM = U.sources();
  // With an older toolkit, a condition may keep the call from the newer.
  const auto MayBeFenced = [&](SourceLocation At) {
    return U.toolkit().version() < ToolkitVersion(13, 0) &&
           !U.get<InactiveCode>()
                .conditionsOf(At, SM.getLocForStartOfFile(SM.getMainFileID()))
                .empty();
  };
  std::vector<const ParsedNames::Call *> Found;
  if (U.preprocessor().isMacroDefined("CUB_VERSION"))
    for (const auto &[At, Call] : U.get<ParsedNames>().Calls)
      if (passesDebugFlag(U, Call) && !MayBeFenced(At))
        Found.push_back(&Call);
  return Found;
}

Fix dropDebugFlag(Unit &U, const ParsedNames::Call &Call) {
  const SourceManager &SM = U.sources();
  const LangOptions &Language = U.context().getLangOpts();
  const Expr *Flag = Call.Arguments.back();
  const auto TextOf = [&](const Expr *E) {
    return Lexer::makeFileCharRange(
        CharSourceRange::getTokenRange(E->getSourceRange()), SM, Language);
  };
  const CharSourceRange Stream = TextOf(Call.Arguments.end()[-2]),
                        Own = TextOf(Flag);
  const auto Between =
      CharSourceRange::getCharRange(Stream.getEnd(), Own.getBegin());
  Fix F;
  if (Flag->isInstantiationDependent()
          ? !isa<DeclRefExpr, MemberExpr>(Flag->IgnoreParenImpCasts())
          : Flag->HasSideEffects(U.context()))
    F.decline("the argument may have an effect of its own");
  else if (Stream.isInvalid() || Own.isInvalid() ||
           Lexer::getSourceText(Between, SM, Language).trim() != ",")
    F.decline("a macro or a comment stands at the argument");
  else
    F.add(FixItHint::CreateRemoval(
        CharSourceRange::getCharRange(Stream.getEnd(), Own.getEnd())));
  return F;
}

} // namespace cuda_tidy
