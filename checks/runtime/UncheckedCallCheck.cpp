// cuda-unchecked-call: a status that is dropped, or overwritten unread.
//
//   cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost);

#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Callers.h"
#include "analysis/host/ApiCalls.h"
#include "runtime/CheckFixes.h"
#include "runtime/Consequences.h"
#include "runtime/ExpectedFailures.h"
#include "runtime/ForeignCallers.h"
#include "runtime/Habits.h"
#include "runtime/LostStatuses.h"
#include "runtime/Releases.h"
#include "runtime/RuntimeCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class UncheckedCallCheck : public MacroUsingCheck {
public:
  using MacroUsingCheck::MacroUsingCheck;

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    MacroUsingCheck::storeOptions(Map);
    storeFlag(Map, "RequireCheckInFile", RequireCheckInFile);
  }

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkFunction(Unit &U, const Function &F,
                     const EventGraph &Own) override;
  bool reportDropped(Unit &U, const Function &F, const EventGraph &Own,
                     const CallExpr &Call, const std::string &Subject);

  const bool RequireCheckInFile = flag("RequireCheckInFile");
  std::optional<LastError> Reads;
  Habits Dropping;
};

} // namespace

static Habit habitOf(Unit &U, const CallExpr &Call) {
  return habitOfNotChecking(U,
                            ("most statuses of " +
                             statusReturnedBy(Call.getDirectCallee())->Title +
                             " go unchecked")
                                .str(),
                            /*MostApart=*/10);
}

void UncheckedCallCheck::checkUnit(Unit &U, const Pass &P) {
  Reads.emplace(U, RequireCheckInFile ? LastError::DoesNotRead
                                      : LastError::CallsLikeThisFile);
  Reads->TrustsOperations = !isStrict();
  MacroUsingCheck::checkUnit(U, P);
  Reads->tellOtherFiles();
  U.get<ObjectionsAsCaller>();
  if (joinsHabits())
    Dropping.mark(U);
}

bool UncheckedCallCheck::reportDropped(Unit &U, const Function &F,
                                       const EventGraph &Own,
                                       const CallExpr &Call,
                                       const std::string &Subject) {
  Fix Edits = checkCall(U, F, Call, namedMacros());
  const FunctionDecl &Callee = *Call.getDirectCallee();
  if (F.isInstantiated() && !Callee.isExternC() &&
      !U.toolkit().contains(Callee.getLocation()))
    Edits.decline("another instantiation may call a function with no status");
  if (U.code().find(&Callee) &&
      !U.get<InactiveCode>()
           .conditionsOf(Callee.getLocation(), Call.getBeginLoc())
           .empty())
    Edits.decline("another build may have a function with no status");
  if (const Event *End = Own.endOf(Call);
      End->At == &Call && wronglyReleasedBy(U, *End))
    Edits.decline("the call frees the wrong kind of memory, and would fail");
  if (const ApiFunction *Api = apiOf(Call, U.toolkit());
      Api && Api->Does == Action::Allocates && isCalledByDeclaration(F))
    Edits.addTopic(testedPointerTopic(F.decl()));
  const char *Doubt =
      Edits.isDeclined() ? nullptr : doubtAboutChecking(U, F, Call);
  if (!reportOnce(F, Call, Subject + " is dropped", Doubt ? Fix() : Edits))
    return false;
  if (Doubt)
    suggest(Call.getBeginLoc(), Twine("check it, or cast it to void: ") + Doubt,
            Edits);
  return true;
}

void UncheckedCallCheck::checkFunction(Unit &U, const Function &F,
                                       const EventGraph &Own) {
  for (const Stmt *S : F.statementsOf<CallExpr>())
    if (const auto &Call = *cast<CallExpr>(S);
        statusReturnedBy(Call.getDirectCallee()) &&
        harmlessKindOf(U, Call) == Harmless::No)
      Dropping.count(U, Call, habitOf(U, Call));
  for (const auto &[Call, Variable, Unless] : lostStatuses(U, F, Own, *Reads)) {
    // A failed `cudaFree(p);` leaves every result as it is.
    const char *WhyPedantic = whyLossIsHarmless(U, F, *Call);
    if (WhyPedantic && !isStrict())
      continue;
    const ApiFunction *Api = apiOf(*Call, U.toolkit());
    // As written, where a header renames the function with a macro.
    StringRef Written = Api ? apiName(*Call, U.toolkit()) : "";
    if (Written.empty() && Call->getDirectCallee()->isExternC())
      Written = U.edits().text(Call->getCallee()->getSourceRange());
    const std::string Subject =
        "the status of '" +
        (Written.empty() ? Call->getDirectCallee()->getNameAsString()
                         : Written.str()) +
        "'";
    takeBackIf(F, *Call, Unless);
    const bool IsReported =
        Variable ? reportOnce(F, *Call,
                              Subject + " is put in '" + Variable->getName() +
                                  "' and never read")
                 : reportDropped(U, F, Own, *Call, Subject);
    if (!IsReported)
      continue;
    blame(Call->getRParenLoc());
    if (sendsFixedSize(U, F, *Call))
      countAs(
          {"copies to the device and fills go unchecked if their size is fixed",
           /*MostApart=*/UINT_MAX, /*IsFixedWhole=*/false, MostMinorApart});
    Dropping.addWarning(U, *Call, habitOf(U, *Call));
    if (WhyPedantic)
      notePedantic(WhyPedantic);
    if (const std::string Taken = Reads->assumptionOf(Unless); !Taken.empty())
      note(Call->getBeginLoc(), Taken);
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createUncheckedCallCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<UncheckedCallCheck>(Name, Context);
}

} // namespace cuda_tidy
