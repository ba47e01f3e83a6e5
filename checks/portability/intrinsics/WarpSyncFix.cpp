#include "portability/intrinsics/WarpSyncFix.h"
#include "analysis/builds/TypeVariation.h"
#include "analysis/code/Names.h"
#include "fix/JoinKeys.h"
#include "fix/Scopes.h"
#include "portability/intrinsics/WholeWarp.h"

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
  // `any(0.5f)` is true, and `__any_sync` would take it for 0.
  if (const auto *Vote = dyn_cast_or_null<CallExpr>(Call.At);
      Vote && Vote->getNumArgs() == 1 &&
      Vote->getArg(0)->getType()->isBooleanType())
    if (const QualType Given = Vote->getArg(0)->IgnoreImpCasts()->getType();
        !Given->isIntegerType() || U.context().getTypeSize(Given) > 32)
      F.decline(Name + " would convert its argument to int");
  const SourceLocation Begin = U.sources().getSpellingLoc(Call.Loc);
  const std::optional<Token> Open =
      Lexer::findNextToken(Begin, U.sources(), U.context().getLangOpts());
  if (!Open || Open->isNot(tok::l_paren) ||
      U.sources().isWrittenInScratchSpace(Begin))
    F.decline("the arguments do not follow the name");
  else
    U.edits().replace(F, {Begin, Open->getLocation()},
                      Name + "(" + Mask + ", ");
  return F;
}

/// Whether inactive code uses a macro that leads to \p Loc.
static bool isInMacroOfOtherBuilds(Unit &U, SourceLocation Loc) {
  const SourceManager &SM = U.sources();
  for (; Loc.isMacroID(); Loc = SM.getImmediateMacroCallerLoc(Loc))
    if (llvm::any_of(
            U.get<InactiveCode>().mentionsOf(Lexer::getImmediateMacroName(
                Loc, SM, U.context().getLangOpts())),
            [](auto &Mention) { return !Mention.follows("define"); }))
      return true;
  return false;
}

Fix FullMaskFixes::take(const Pass &P, const FeatureUse &Call) {
  const SourceManager &SM = U.sources();
  const SourceLocation Spelled = SM.getSpellingLoc(Call.Loc);
  if (const auto Known = BySpelling.find(Spelled); Known != BySpelling.end())
    return Known->second;
  Fix F = warpSyncFix(U, P, Call, "0xffffffffu");
  bool IsReached = false, IsShared = false;
  for (const FeatureUse &Use : U.get<FeatureUses>().uses()) {
    if (F.isDeclined() || SM.getSpellingLoc(Use.Loc) != Spelled)
      continue;
    const WarpProof Proof =
        Use.In ? proveWholeWarp(U, *Use.In, *Use.At) : WarpProof();
    if (!Proof.Holds || (!U.edits().isSpelledInPlace(Use.Loc) &&
                         isInMacroOfOtherBuilds(U, Use.Loc)))
      F.decline(PartialWarp);
    IsReached |= Proof.IsReached;
    // Inactive code of another file may instantiate the template too.
    if (Proof.CrossesHeader && Use.In->isInstantiated())
      F.restOnTypes("");
    IsShared |= Proof.CrossesHeader;
    for (const FunctionDecl *Kernel : Proof.SharedKernels)
      if (SM.isInMainFile(Kernel->getFirstDecl()->getLocation())) {
        F.restOnLaunchesOf(nameOf(Kernel));
      } else {
        IsShared = true;
        F.shareName(nameOf(Kernel));
      }
  }
  const bool IsInMacro = !U.edits().isSpelledInPlace(Call.Loc);
  if (IsShared || (IsInMacro && U.headers().isShared(Spelled)))
    F.holdBack("other files may call this with only part of a warp");
  // Another file's use of the macro has a finding in another place.
  if (IsShared || IsInMacro)
    F.joinBy(keyOfText(U, Spelled));
  // A unit that does not call the function leaves the fix to those that do.
  if (!IsReached)
    F = F.withoutEdits();
  BySpelling[Spelled] = F.withoutEdits();
  return F;
}

} // namespace cuda_tidy
