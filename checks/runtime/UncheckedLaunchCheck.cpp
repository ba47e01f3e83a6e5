// cuda-unchecked-launch: a launch that no check of the last error follows.
//
//   kernel<<<grid, block>>>(v);
//   cudaDeviceSynchronize();

#include "analysis/code/Callers.h"
#include "analysis/host/LastError.h"
#include "analysis/tensors/Tensors.h"
#include "analysis/value/Facts.h"
#include "analysis/value/Launches.h"
#include "runtime/CheckFixes.h"
#include "runtime/ExpectedFailures.h"
#include "runtime/ForeignCallers.h"
#include "runtime/Habits.h"
#include "runtime/RuntimeCheck.h"
#include "runtime/StaleErrors.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class UncheckedLaunchCheck : public MacroUsingCheck {
public:
  using MacroUsingCheck::MacroUsingCheck;

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    MacroUsingCheck::storeOptions(Map);
    storeFlag(Map, "RequireCheckInFile", RequireCheckInFile);
  }

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkEvent(Unit &U, const EventGraph &Own, const Event &E) override;

  const bool RequireCheckInFile = flag("RequireCheckInFile");
  Habits Dropping;
  /// Why an added check may report an earlier error; empty if it cannot.
  std::string StaleError;
  std::optional<LastError> Reads;
};

} // namespace

void UncheckedLaunchCheck::checkUnit(Unit &U, const Pass &P) {
  if (const SourceLocation Call = callThatLeavesError(U); Call.isValid()) {
    const SourceManager &SM = U.sources();
    const SourceLocation Loc = SM.getFileLoc(Call);
    StaleError = ("the check would also report an error that the call at " +
                  llvm::sys::path::filename(SM.getFilename(Loc)) + ":" +
                  Twine(SM.getSpellingLineNumber(Loc)) + " leaves uncleared")
                     .str();
    objectToFixes(StaleError);
  }
  // CUDA 12 leaves a launch with a bad grid or block out of the graph, and the
  // capture succeeds.
  Reads.emplace(
      U, RequireCheckInFile ? LastError::DoesNotRead : LastError::MayRead,
      /*FailsCapture=*/P.toolkit() >= ToolkitVersion(13, 0));
  Reads->TrustsOperations = !isStrict();
  MacroUsingCheck::checkUnit(U, P);
  Reads->tellOtherFiles();
  U.get<ObjectionsAsCaller>();
  if (joinsHabits())
    Dropping.mark(U);
}

/// The parameters for which a 0 leaves the launch \p E no blocks. Unchecked,
/// that launch just does nothing.
static SmallVector<const ParmVarDecl *> countsOfGrid(Unit &U, const Event &E) {
  const Function &F = *E.In;
  const Launch *L = llvm::find_if(
      U.get<Launches>().all(), [&](auto &Each) { return Each.Call == E.At; });
  const auto EmptiesGrid = [&](const ParmVarDecl *Count) {
    const auto TestsIt = [&](const Function &, const Guard &G) {
      return mentions(G.Condition, *Count);
    };
    const auto AsZero = [&](const Term &T) {
      return T.Variable == Count ? std::optional(Fact::of(0)) : std::nullopt;
    };
    Facts Known(U, Facts::AsCompiled);
    Known.InLaunch = AsZero;
    return Count->getType()->isIntegerType() &&
           Known.of(F, L->Grid.field("x")).exact() == 0 &&
           !GuardSearch(TestsIt).finds(F, *E.At);
  };
  SmallVector<const ParmVarDecl *> Found;
  if (L != U.get<Launches>().all().end())
    llvm::copy_if(F.decl().parameters(), std::back_inserter(Found),
                  EmptiesGrid);
  return Found;
}

void UncheckedLaunchCheck::checkEvent(Unit &U, const EventGraph &Own,
                                      const Event &E) {
  // A launch in a helper is judged there, once. A function returns a status.
  if (E.What != Event::Launch || E.Inner || E.isLaunchByFunction())
    return;
  // No later call reports a refused launch, so more are shown than of calls.
  const Habit Usual =
      habitOfNotChecking(U, "most launches go unchecked", /*MostApart=*/25);
  Dropping.count(U, *E.At, Usual);
  const std::optional<Clause> Unless = Reads->doubtAfter(*E.In, *E.At);
  // Some path after the launch reads the last error.
  if (!Unless)
    return;
  takeBackIf(*E.In, *E.At, *Unless);
  Fix Edits = checkLaunch(U, *E.In, E.call(), namedMacros());
  const char *OwnDoubt = doubtAboutChecking(U, *E.In, *E.At);
  const auto IsZero = [&](const Use &Given) {
    return U.get<Values>().integer(*Given.In, {Given.At, {}}) == 0;
  };
  for (const ParmVarDecl *Count : countsOfGrid(U, E)) {
    if (!OwnDoubt && llvm::any_of(argumentsFor(*E.In, *Count), IsZero))
      OwnDoubt =
          "a caller asks for an empty grid, which would then be an error";
    if (isCalledByDeclaration(*E.In))
      Edits.addTopic(
          zeroArgumentTopic(E.In->decl(), Count->getFunctionScopeIndex()));
  }
  const StringRef Doubt = OwnDoubt ? StringRef(OwnDoubt) : StaleError;
  const bool IsOnNote = !Doubt.empty() && !Edits.isDeclined();
  if (!reportOnce(E, "nothing checks whether this launch was refused",
                  IsOnNote ? Fix() : Edits))
    return;
  blame(E.call().getRParenLoc());
  Dropping.addWarning(U, *E.At, Usual);
  if (IsOnNote)
    suggest(E.At->getBeginLoc(), NoFixPrefix + Doubt, Edits);
  const auto Waits =
      Own.following(
             E, [](const Event &Later) { return Later.does(Action::Waits); },
             [](const Event &Later) { return Later.What == Event::Launch; })
          .Found;
  if (!Waits.empty())
    note(Waits.front()->At->getBeginLoc(),
         "a synchronise does not report a refused launch; only "
         "'cudaGetLastError' and 'cudaPeekAtLastError' do");
}

std::unique_ptr<tidy::ClangTidyCheck>
createUncheckedLaunchCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<UncheckedLaunchCheck>(Name, Context);
}

} // namespace cuda_tidy
