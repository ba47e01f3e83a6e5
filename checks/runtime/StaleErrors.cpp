#include "runtime/StaleErrors.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/value/Launches.h"
#include "runtime/ExpectedFailures.h"
#include "runtime/TestedResults.h"

using namespace clang;

namespace cuda_tidy {

static bool isReport(const FunctionDecl &Callee) {
  return takesStatus(Callee) || Callee.hasAttr<FormatAttr>() ||
         Callee.getOverloadedOperator() == OO_LessLess ||
         llvm::is_contained({"puts", "fputs", "perror", "fflush"},
                            nameOf(&Callee));
}

/// Whether \p Branch ends the program, passes the status on, or does no more
/// than report the failure and release. Anything else may be a second try.
static bool givesUp(Unit &U, const Function &F, const Stmt *Branch) {
  const Stmt *Last = Branch;
  while (const auto *Block = dyn_cast_or_null<CompoundStmt>(Last))
    Last = Block->body_empty() ? nullptr : Block->body_back();
  const auto *Return = dyn_cast_or_null<ReturnStmt>(Last);
  if (Return
          ? F.decl().isMain() || libraryOf(F.decl().getReturnType())
          : Last && alwaysLeaves(Last) && !isa<BreakStmt, ContinueStmt>(Last))
    return true;
  bool Reports = false, DoesMore = false;
  walk(Branch, [&](const Stmt &S) {
    const auto *Call = dyn_cast<CallExpr>(&S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (Callee && isReport(*Callee))
      return !(Reports = true);
    const ApiFunction *Api = Call ? apiOf(*Call, U.toolkit()) : nullptr;
    DoesMore |=
        isa<CXXNewExpr, ContinueStmt>(S) ||
        (isa<BinaryOperator>(S) && cast<BinaryOperator>(S).isAssignmentOp()) ||
        (Call && !(Api && Api->Does == Action::Frees));
    return true;
  });
  return Reports && !DoesMore;
}

/// Whether the code tests the status of \p Call, and goes on if it is bad.
static bool fallsBack(Unit &U, const Function &F, const CallExpr &Call) {
  const std::optional<const Stmt *> Handler = handlerOf(F, Call);
  return Handler && !givesUp(U, F, *Handler);
}

/// Whether \p Name fails only without a GPU, where no launch follows to see the
/// error.
static bool needsNoGpu(StringRef Name) {
  return Name == "cudaGetDeviceCount" || Name == "cudaDeviceReset";
}

/// Whether \p Call asks for a second GPU, or reads a timer that its function
/// starts only later. Either fails at first on some machine.
static bool mayBeInVain(Unit &U, const Function &F, const CallExpr &Call,
                        StringRef Name) {
  if (Name == "cudaSetDevice")
    return U.get<Values>().integer(F, {Call.getArg(0), {}}) > 0;
  if (Name != "cudaEventElapsedTime")
    return false;
  const auto Calls = F.statementsOf<CallExpr>();
  const auto Record = llvm::find_if(Calls, [&](const Stmt *S) {
    return apiName(*cast<CallExpr>(S), U.toolkit())
        .starts_with("cudaEventRecord");
  });
  return Record != Calls.end() && F.position(*Record) > F.position(&Call);
}

static const CallExpr *activeCall(Unit &U, const Function &F,
                                  const EventGraph &Own) {
  const Event *LastTaken = nullptr;
  for (const Event &E : Own.events())
    if (E.Has.LastError == Effects::Clears || E.Has.LastError == Effects::Reads)
      LastTaken = &E;
  for (const Stmt *S : F.statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    const Library *Of = statusReturnedBy(Call.getDirectCallee());
    const StringRef Name = apiName(Call, U.toolkit());
    const Event *End = Own.endOf(Call);
    if (!Of || !Of->isRuntime() || Name.empty() || needsNoGpu(Name) || !End ||
        (LastTaken && LastTaken >= End))
      continue;
    const ApiFunction *Api = apiOf(Call, U.toolkit());
    if (isDropped(F, Call) || voidCastOf(F, Call)
            ? failsWithoutHarm(U, F, Own, Call) || mayBeInVain(U, F, Call, Name)
            : !(Api && Api->isQuery()) && fallsBack(U, F, Call))
      return &Call;
  }
  return nullptr;
}

SourceLocation callThatLeavesError(Unit &U) {
  for (const auto &[F, Own] : U.get<EventGraphs>().onHost())
    if (const CallExpr *Call = activeCall(U, *F, *Own))
      return Call->getBeginLoc();
  for (const StringRef Name : callsThatMayFail())
    if (Name.starts_with("cuda") && !needsNoGpu(Name))
      for (const auto &M : U.get<InactiveCode>().mentionsOf(Name))
        if (M.near(0).isAtStartOfLine() && M.near(1).is(tok::l_paren))
          return M.near(0).getLocation();
  return {};
}

} // namespace cuda_tidy
