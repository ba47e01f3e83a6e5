#include "portability/WarpSyncFix.h"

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
