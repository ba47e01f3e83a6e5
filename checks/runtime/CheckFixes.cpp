#include "runtime/CheckFixes.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/builds/SplitStatements.h"
#include "analysis/host/ApiCalls.h"
#include "fix/CheckingMacros.h"
#include "fix/InsertionPoint.h"
#include "fix/Scopes.h"
#include "fix/TorchIdioms.h"

using namespace clang;

namespace cuda_tidy {

/// The semicolon of \p Call. Declines \p Edits unless the call is a plain
/// statement of a file.
static SourceLocation semicolonOf(Unit &U, const Function &F,
                                  const CallExpr &Call, Fix &Edits) {
  // A lambda may be the argument of a macro, as it is of a dispatch.
  const bool IsInWrittenLambda =
      F.enclosing() && U.edits().isSpelledInPlace(Call.getEndLoc()) &&
      U.edits().isSpelledInPlace(F.decl().getBody()->getBeginLoc()) &&
      U.edits().isInFile(F.decl().getBody()->getSourceRange());
  if ((Call.getEndLoc().isMacroID() && !IsInWrittenLambda) ||
      !U.edits().isInFile(Call.getSourceRange()))
    Edits.decline("it is inside a macro");
  const std::optional<Token> Next =
      Lexer::findNextToken(U.sources().getFileLoc(Call.getEndLoc()),
                           U.sources(), U.context().getLangOpts());
  if (!isStatement(F, Call) || !Next || Next->isNot(tok::semi))
    Edits.decline("it is not a statement of its own");
  U.edits().requireOneBranch(Edits, Call.getSourceRange());
  requireOwnStatement(U, F, Call, Edits);
  return Next ? Next->getLocation() : SourceLocation();
}

/// The toolkit's own macros, such as `CubDebugExit`, end the process or only
/// print. An extension is to raise an exception in Python.
static bool isOfToolkit(Unit &U, StringRef Macro, const CallExpr &At) {
  const MacroInfo *Definition =
      macroAt(U, Macro, U.sources().getExpansionLoc(At.getBeginLoc()));
  return Definition && U.toolkit().contains(Definition->getDefinitionLoc());
}

Fix checkCall(Unit &U, const Function &F, const CallExpr &Call,
              ArrayRef<StringRef> Named) {
  Fix Edits;
  const SourceLocation Semicolon = semicolonOf(U, F, Call, Edits);
  CheckingMacros::Choice Macro = U.get<CheckingMacros>().choose(
      F, Call, *libraryOf(Call), U.edits().text(Call.getSourceRange()), Named);
  if ((Macro.Name.empty() || isOfToolkit(U, Macro.Name, Call)) &&
      Named.empty() && libraryOf(Call)->isRuntime() && seesTorch(U, F, Call)) {
    Macro = {TorchStatusCheck.Name, ""};
    requireIdiom(U, F, Call, TorchStatusCheck, Edits);
    requireThrowing(U, F, Edits);
    if (U.edits().text(Call.getCallee()->getSourceRange()).contains(','))
      Edits.decline("'" + Macro.Name + "' would split the call at a comma");
  }
  if (Macro.Name.empty())
    Edits.decline(Macro.Obstacle);
  if (Edits.isDeclined())
    return Edits;
  const bool AddsBraces = Macro.NeedsBlock && !isInBlock(U, F, Call);
  U.edits().wrap(Edits, Call, (AddsBraces ? "{ " : "") + Macro.Name);
  U.edits().surround(Edits, Semicolon, "", AddsBraces ? " }" : "");
  return Edits;
}

Fix checkLaunch(Unit &U, const Function &F, const CallExpr &Launch,
                ArrayRef<StringRef> Named) {
  constexpr StringRef Check = "cudaGetLastError()";
  Fix Edits;
  const SourceLocation Semicolon = semicolonOf(U, F, Launch, Edits);
  const CheckingMacros::Choice Macro =
      U.get<CheckingMacros>().choose(F, Launch, runtimeLibrary(), Check, Named);
  std::string Text = (Macro.Name + "(" + Check + ");").str();
  if (Named.empty() && seesTorch(U, F, Launch) &&
      (Macro.Name.empty() || Macro.Name == TorchStatusCheck.Name ||
       isOfToolkit(U, Macro.Name, Launch))) {
    Text = (TorchLaunchCheck.Name + "();").str();
    requireIdiom(U, F, Launch, TorchLaunchCheck, Edits);
    requireThrowing(U, F, Edits);
  } else if (Macro.Name.empty()) {
    Edits.decline(Macro.Obstacle);
  }
  requireLibraryName(U, F, Launch, "cudaGetLastError", Edits);
  if (U.get<InactiveCode>().lacks("cudaGetLastError", "cudaSuccess"))
    Edits.decline("another build may lack 'cudaGetLastError'");
  if (Edits.isDeclined())
    return Edits;
  const SourceLocation Start = U.sources().getFileLoc(Launch.getBeginLoc());
  if (!isInBlock(U, F, Launch)) {
    U.edits().surround(Edits, {Start, Semicolon}, "{ ", " " + Text + " }");
    return Edits;
  }
  // A comment stays on the line of its launch.
  RawTokens Rest(Semicolon, U.sources(), U.context().getLangOpts());
  Rest.keepComments();
  RawToken Last = Rest.next(), Next = Rest.next();
  for (; Next.is(tok::comment) && !Next.isAtStartOfLine(); Next = Rest.next())
    Last = Next;
  if (Next.isAtStartOfLine())
    U.edits().surround(Edits, Last.getLocation(), "",
                       newLineLike(U, Start) + Text);
  else
    U.edits().surround(Edits, Semicolon, "", " " + Text);
  return Edits;
}

} // namespace cuda_tidy
