// cuda-unchecked-call: a status that is dropped, or overwritten unread.
//
//   cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost);

#include "analysis/builds/InactiveCode.h"
#include "analysis/host/ApiCalls.h"
#include "runtime/CheckFixes.h"
#include "runtime/Consequences.h"
#include "runtime/ExpectedFailures.h"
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
    storeFlag(Map, "ReportEach", ReportEach);
  }

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkFunction(Unit &U, const Function &F,
                     const EventGraph &Own) override;
  bool reportDropped(Unit &U, const Function &F, const EventGraph &Own,
                     const CallExpr &Call, const std::string &Subject);

  /// One file's calls of one library.
  struct Tally {
    unsigned Calls = 0;
    /// Positions among the link step's warnings.
    SmallVector<size_t> Warnings;
  };
  Tally &tallyOf(Unit &U, const CallExpr &Call) {
    const SourceManager &SM = U.sources();
    return Tallies[{SM.getFileID(SM.getFileLoc(Call.getBeginLoc())),
                    statusReturnedBy(Call.getDirectCallee())}];
  }

  const bool RequireCheckInFile = flag("RequireCheckInFile");
  const bool ReportEach = flag("ReportEach");
  std::optional<LastError> Reads;
  std::map<std::pair<FileID, const Library *>, Tally> Tallies;
  /// A template's call counts once, as its warning does.
  llvm::DenseSet<SourceLocation> Counted;
};

} // namespace

void UncheckedCallCheck::checkUnit(Unit &U, const Pass &P) {
  Reads.emplace(U, RequireCheckInFile ? LastError::DoesNotRead
                                      : LastError::CallsLikeThisFile);
  MacroUsingCheck::checkUnit(U, P);
  Reads->tellOtherFiles();
  // A status that is dropped among checked ones is a slip. Where most are
  // dropped, there is one decision to make, however many calls there are.
  for (const auto &[Of, Count] : Tallies)
    if (!isStrict() && !ReportEach && 2 * Count.Warnings.size() > Count.Calls)
      for (const size_t Index : Count.Warnings)
        U.get<Link>().Warnings[Index].Habit =
            ("most statuses of " + Of.second->Title + " go unchecked").str();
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
        harmlessKindOf(U, Call) == Harmless::No &&
        Counted.insert(Call.getRParenLoc()).second)
      ++tallyOf(U, Call).Calls;
  for (const auto &[Call, Variable, Unless] : lostStatuses(U, F, Own, *Reads)) {
    // A failed `cudaFree(p);` leaves every result as it is.
    const char *WhyPedantic = whyLossIsHarmless(U, F, *Call);
    if (WhyPedantic && !isStrict())
      continue;
    const ApiFunction *Api = apiOf(*Call, U.toolkit());
    // As written, where a header renames the function with a macro.
    StringRef Written = Api ? Api->Name : "";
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
    tallyOf(U, *Call).Warnings.push_back(U.get<Link>().Warnings.size() - 1);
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
