#include "portability/removed-api/DebugFlags.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "portability/removed-api/VersionFences.h"

using namespace clang;

namespace cuda_tidy {

static bool passesDebugFlag(Unit &U, const ParsedNames::Call &Call) {
  if (Call.Arguments.size() < 2 || !Call.Candidate ||
      frameworkOf(Call.Candidate) != Framework::DeviceAlgorithm ||
      !U.toolkit().contains(Call.Candidate->getLocation()))
    return false;
  const Expr *Stream = Call.Arguments.end()[-2];
  return Call.Arguments.back()->getType()->isBooleanType() &&
         (isStream(Stream->getType()) ||
          frameworkOf(Stream->getType()) == Framework::StreamClass ||
          (!Stream->isValueDependent() && isNullPointer(*Stream, U.context())));
}

std::vector<const ParsedNames::Call *> callsWithDebugFlag(Unit &U) {
  std::vector<const ParsedNames::Call *> Found;
  if (U.preprocessor().isMacroDefined("CUB_VERSION"))
    for (const auto &[At, Call] : U.get<ParsedNames>().Calls)
      if (passesDebugFlag(U, Call) && isReadBy(U, ToolkitVersion(13, 0), At))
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
