// cuda-error-macro: error handling that runs its call twice or not at all, or
// that tests the wrong library's status.
//
//   #define CHECK(call) if (call) puts(cudaGetErrorString(call))
//   CHECK(cudaGetLastError());
//   assert(cudaMalloc(&p, bytes) == cudaSuccess);

#include "analysis/host/ApiCalls.h"
#include "runtime/AssertedCalls.h"
#include "runtime/Consequences.h"
#include "runtime/RuntimeCheck.h"
#include "runtime/TestedResults.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class ErrorMacroCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  void watch(Preprocessor &PP) override { Asserted = &AssertedCalls::of(PP); }
  void checkUnit(Unit &U, const Pass &P) override;
  void checkFunction(Unit &U, const Function &F,
                     const EventGraph &Own) override {
    checkRepeats(U, F, Own);
    checkLibraries(U, F);
  }
  void checkRepeats(Unit &U, const Function &F, const EventGraph &Own);
  void checkLibraries(Unit &U, const Function &F);

  const AssertedCalls *Asserted = nullptr;
};

} // namespace

void ErrorMacroCheck::checkUnit(Unit &U, const Pass &P) {
  for (const auto &[Name, Loc] : Asserted->withEffects(U)) {
    report(Loc, "'" + Name +
                    "' is inside an assert, so a build with NDEBUG does not "
                    "call it");
    countAs({"many statuses are checked by an assert", /*MostApart=*/10});
  }
  RuntimeCheck::checkUnit(U, P);
}

static bool isSameText(const Stmt &A, const Stmt &B, const SourceManager &SM) {
  const auto Spelling = [&](const Stmt &S) {
    return SourceRange(SM.getSpellingLoc(S.getBeginLoc()),
                       SM.getSpellingLoc(S.getEndLoc()));
  };
  return Spelling(A) == Spelling(B);
}

/// Holds for `if (call != cudaSuccess) { if (call != cudaSuccess) abort(); }`:
/// the second status is tested in its own right, and not just printed.
static bool isRetry(const Function &F, const CallExpr &First,
                    const CallExpr &Second) {
  const auto IsTested = [&](const CallExpr &Call) {
    const ValueDecl *Status = receiverOf(F, Call);
    return testOf(F, Call) ||
           (Status &&
            llvm::any_of(F.statementsOf<DeclRefExpr>(), [&](const Stmt *S) {
              const auto &Name = *cast<DeclRefExpr>(S);
              return Name.getDecl() == Status &&
                     F.position(S) > F.position(&Call) && testOf(F, Name);
            }));
  };
  // `call != cudaSuccess && call != cudaErrorNotReady` means one status.
  return IsTested(First) && IsTested(Second) &&
         F.statementAround(&First) != F.statementAround(&Second) &&
         !isa_and_nonnull<SwitchStmt>(F.statementAround(&Second));
}

void ErrorMacroCheck::checkRepeats(Unit &U, const Function &F,
                                   const EventGraph &Own) {
  const SourceManager &SM = U.sources();
  llvm::DenseMap<std::pair<SourceLocation, SourceLocation>, const CallExpr *>
      FirstCopies;
  for (const Stmt *S : F.statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    const SourceLocation End = Call.getRParenLoc();
    const ApiFunction *Api = apiOf(Call, U.toolkit());
    // A query such as cudaPeekAtLastError changes nothing, so it may run twice.
    if (!SM.isMacroArgExpansion(End) || !Own.endOf(Call) ||
        !statusReturnedBy(Call.getDirectCallee()) || (Api && Api->isQuery()))
      continue;
    const auto [Entry, IsNew] = FirstCopies.try_emplace(
        {SM.getSpellingLoc(End), SM.getExpansionLoc(End)}, &Call);
    const CallExpr &First = *Entry->second;
    const StringRef Macro = U.edits().text(SM.getExpansionLoc(End));
    // The repeat is intended if the macro repeats a whole statement, as a
    // benchmark does, or retries.
    const Stmt *UserA = userOf(F, First), *UserB = userOf(F, Call);
    if (IsNew || (isDropped(F, First) && isDropped(F, Call)) || !UserA ||
        !UserB || isSameText(*UserA, *UserB, SM) || isRetry(F, First, Call) ||
        !Own.leadsTo(*Own.endOf(First), *Own.endOf(Call)))
      continue;
    // To ask for the device's properties again changes nothing.
    const bool IsPedantic = harmlessKindOf(U, Call) == Harmless::Query;
    if ((IsPedantic && !isStrict()) ||
        !reportOnce(F, First,
                    "'" + Macro + "' evaluates its argument twice, so '" +
                        (Api ? Api->Name.str()
                             : Call.getDirectCallee()->getNameAsString()) +
                        "' runs again"))
      continue;
    const SourceLocation Second =
        SM.getSpellingLoc(SM.getImmediateExpansionRange(End).getBegin());
    note(Second, "the second evaluation; keep the status in a variable");
    blameSpelling(Second);
    if (IsPedantic)
      notePedantic("the call only asks, and changes nothing");
  }
}

void ErrorMacroCheck::checkLibraries(Unit &U, const Function &F) {
  const auto Compare = [&](const Expr &Value, const Library *As,
                           bool IsCast = false) {
    if (!As)
      return;
    // An int may carry the status.
    const Expr *Source =
        libraryOf(Value) ? &Value : U.get<Values>().source(F, {&Value, {}});
    const Library *Is = Source ? libraryOf(*Source) : nullptr;
    // An explicit cast between CUresult and cudaError_t is valid, as their
    // codes agree.
    if (!Is || Is == As ||
        (IsCast && (Is->isDriver() || Is->isRuntime()) &&
         (As->isDriver() || As->isRuntime())))
      return;
    reportOnce(F, Value,
               "a status of " + Is->Title + " is treated as one of " +
                   As->Title + ", whose codes mean other things");
  };
  for (const Stmt *S : F.statementsOf<BinaryOperator, CastExpr, SwitchStmt>()) {
    if (const auto *Test = dyn_cast<BinaryOperator>(S)) {
      const Expr *Value = Test->getLHS(), *Code = Test->getRHS();
      if (!Test->isEqualityOp() || (!libraryOf(*Value) && !libraryOf(*Code)))
        continue;
      if (Value->isIntegerConstantExpr(U.context()))
        std::swap(Value, Code);
      Compare(*Value, libraryOf(*Code));
    } else if (const auto *Cast = dyn_cast<CastExpr>(S)) {
      Compare(*Cast->getSubExpr(),
              Cast->getCastKind() == CK_IntegralCast &&
                      libraryOf(*Cast->getSubExpr())
                  ? libraryOf(Cast->getType())
                  : nullptr,
              isa<ExplicitCastExpr>(Cast));
    } else {
      const auto &Switch = *cast<SwitchStmt>(S);
      for (const SwitchCase *Case = Switch.getSwitchCaseList(); Case;
           Case = Case->getNextSwitchCase())
        if (const auto *Labelled = dyn_cast<CaseStmt>(Case))
          Compare(*Switch.getCond(), libraryOf(*Labelled->getLHS()));
    }
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createErrorMacroCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<ErrorMacroCheck>(Name, Context);
}

} // namespace cuda_tidy
