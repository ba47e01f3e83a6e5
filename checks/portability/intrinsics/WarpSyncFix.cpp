#include "portability/intrinsics/WarpSyncFix.h"
#include "analysis/builds/TypeVariation.h"
#include "fix/Scopes.h"

using namespace clang;

namespace cuda_tidy {

Fix warpSyncFix(Unit &U, const Pass &P, const FeatureUse &Call,
                StringRef Mask) {
  Fix F;
  const std::string Name = (Call.What->Name + "_sync").str();
  if (const TargetList Lacking =
          findFeature(Name)->lackingAmong(P.allTargets(), P.toolkit());
      !Lacking.empty())
    F.decline(Name + " does not exist on " + targetNames(Lacking));
  if (U.get<InactiveCode>().lacks(Name, Call.What->Name))
    F.decline("another build has its own '" + Call.What->Name + "'");
  if (Call.In && Call.At)
    requireLibraryName(U, *Call.In, *Call.At, Name, F);
  if (Call.In && isSharedTemplate(U, *Call.In) &&
      llvm::any_of(Call.In->statementsOf<IfStmt>(), [](const Stmt *S) {
        return cast<IfStmt>(S)->isConstexpr();
      }))
    F.holdBack("other files may use this template with other branches");
  const SourceLocation Begin = U.sources().getFileLoc(Call.Loc);
  const std::optional<Token> Open =
      Lexer::findNextToken(Begin, U.sources(), U.context().getLangOpts());
  if (!U.edits().isSpelledInPlace(Call.Loc))
    F.decline("the call is inside the body of a macro");
  else if (!Open || Open->isNot(tok::l_paren))
    F.decline("the arguments do not follow the name");
  else
    U.edits().replace(F, {Begin, Open->getLocation()},
                      Name + "(" + Mask + ", ");
  return F;
}

} // namespace cuda_tidy
