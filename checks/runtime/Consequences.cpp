#include "runtime/Consequences.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/Origins.h"
#include "analysis/value/Values.h"
#include "runtime/ExpectedFailures.h"

using namespace clang;

namespace cuda_tidy {

Harmless harmlessKindOf(Unit &U, const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (const ApiFunction *Api = apiOf(Call, U.toolkit());
      Api && Api->Does == Action::Frees)
    return Harmless::Release;
  if (Callee && isOfTorch(*Callee) &&
      frameworkOf(Callee) == Framework::SetsDevice)
    return Harmless::DeviceChoice;
  // A library such as cuDNN may lie outside the toolkit.
  return Callee && !U.code().find(Callee) ? harmlessKindOf(nameOf(Callee))
                                          : Harmless::No;
}

/// The variable or field in `e`, `&e` and `&timer.events[i]`.
static const Decl *holderOf(const Expr &Handle) {
  const Expr *E = Handle.IgnoreParenCasts();
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return holderOf(*Unary->getSubExpr());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return holderOf(*Element->getBase());
  if (const auto *Element = dyn_cast<CXXOperatorCallExpr>(E))
    return holderOf(*Element->getArg(0));
  const Decl *Named = E->getReferencedDeclOfCallee();
  return Named ? Named->getCanonicalDecl() : nullptr;
}

static bool isStatusUsed(const Function &F, const CallExpr &Call) {
  return statusReturnedBy(Call.getDirectCallee()) && !isDropped(F, Call) &&
         !voidCastOf(F, Call);
}

namespace {

struct StatusHabits {
  explicit StatusHabits(Unit &U) {
    const SourceManager &SM = U.sources();
    for (const auto &[F, Own] : U.get<EventGraphs>().onHost())
      for (const Stmt *S : F->statementsOf<CallExpr>()) {
        const auto &Call = *cast<CallExpr>(S);
        if (harmlessKindOf(U, Call) == Harmless::Timer)
          for (const Expr *Argument : Call.arguments())
            if (const Decl *Holder = holderOf(*Argument))
              TimedEvents.insert(Holder);
        if (const SourceLocation End = Call.getRParenLoc();
            End.isMacroID() && SM.getFileLoc(End) == SM.getSpellingLoc(End) &&
            isStatusUsed(*F, Call))
          Checks.insert(SM.getExpansionLoc(End));
      }
  }

  llvm::DenseSet<const Decl *> TimedEvents;
  /// The uses of macros that are given a call, and use its status.
  llvm::DenseSet<SourceLocation> Checks;
};

} // namespace

/// Holds for `throw`, `abort()` and `exit(1)`, but not for `exit(0)`.
static bool failsTheProgram(const Stmt &S, const ASTContext &Context) {
  const Expr *E = isa<Expr>(S) ? cast<Expr>(S).IgnoreImplicit() : nullptr;
  const auto *Call = dyn_cast_or_null<CallExpr>(E);
  if (!Call)
    return isa_and_nonnull<CXXThrowExpr>(E);
  if (!Call->getDirectCallee() || !Call->getDirectCallee()->isNoReturn())
    return false;
  return Call->getNumArgs() != 1 ||
         !Call->getArg(0)->getType()->isIntegerType() ||
         Call->getArg(0)->getIntegerConstantExpr(Context).value_or(
             llvm::APSInt::get(0)) != 0;
}

/// Whether \p Block runs only after an exception, or a status that is no
/// success.
static bool handlesFailure(const Function &F, const Stmt &Block,
                           const ASTContext &Context) {
  const Stmt *Outer = F.parent(&Block);
  const std::optional<Guard> G =
      Outer ? guardOfBranch(*Outer, Block) : std::nullopt;
  if (!G)
    return isa_and_nonnull<CXXCatchStmt>(Outer);
  const auto *Test =
      dyn_cast<BinaryOperator>(G->Condition->IgnoreParenImpCasts());
  if (!Test)
    return G->MustBe && libraryOf(*G->Condition);
  const auto IsFailure = [&](const Expr *Status, const Expr *Code) {
    const auto Value = Code->getIntegerConstantExpr(Context);
    return libraryOf(*Status) && Value &&
           (Test->getOpcode() == BO_EQ) == (G->MustBe != Value->isZero());
  };
  return Test->isEqualityOp() && (IsFailure(Test->getLHS(), Test->getRHS()) ||
                                  IsFailure(Test->getRHS(), Test->getLHS()));
}

/// Whether \p Call is in a block that can only give up. A handler that goes on,
/// as with a second try, needs its calls to work.
static bool isOnFailingPath(Unit &U, const Function &F, const CallExpr &Call) {
  const auto Jumps = F.statementsOf<ReturnStmt, GotoStmt>();
  for (const Stmt *S = F.statementAround(&Call); S; S = F.statementAround(S)) {
    const auto *Block = dyn_cast<CompoundStmt>(S);
    if (!Block)
      continue;
    const Stmt &Last = *Block->body_back();
    if (isa<ReturnStmt, GotoStmt>(Last) &&
        handlesFailure(F, *Block, U.context()))
      return true;
    // `main` and loops may do all their work before they give up.
    const Stmt *Outer = F.parent(Block);
    if ((Outer ? isa<IfStmt, CXXCatchStmt>(Outer) : F.decl().isNoReturn()) &&
        failsTheProgram(Last, U.context()) &&
        llvm::none_of(Jumps,
                      [&](auto *Jump) { return F.encloses(Block, Jump); }))
      return true;
  }
  return false;
}

/// Holds for the calls with which a checking macro describes a failure.
static bool servesCheckingMacro(Unit &U, const Function &F,
                                const CallExpr &Call) {
  const SourceManager &SM = U.sources();
  const SourceLocation End = Call.getRParenLoc();
  if (SM.getFileLoc(End) == SM.getSpellingLoc(End) ||
      !U.get<StatusHabits>().Checks.contains(SM.getExpansionLoc(End)))
    return false;
  const ApiFunction *Api = apiOf(Call, U.toolkit());
  return followsFailure(F, Call) || (Api && Api->Does == Action::Waits);
}

/// A kernel's fault makes each later call that uses the device fail.
static bool isFaultReportedAfter(Unit &U, const Function &F, const Expr &Call,
                                 unsigned Depth = 0) {
  const EventGraph *Own = U.get<EventGraphs>().of(F);
  const Event *End = Own ? Own->endOf(Call) : nullptr;
  if (!End)
    return false;
  const auto Reports = [&](const Event &E) {
    const Event &Source = E.source();
    const auto *Later = dyn_cast_or_null<CallExpr>(Source.At);
    // Thrust waits for its work on the GPU, and throws.
    if (Source.What == Event::Algorithm && Source.Has.MayWait &&
        frameworkCalledBy(Later) == Framework::PolicyAlgorithm)
      return true;
    return Later && Source.In && isStatusUsed(*Source.In, *Later) &&
           !llvm::is_contained(
               {Harmless::Query, Harmless::DeviceChoice, Harmless::Setting},
               harmlessKindOf(U, *Later));
  };
  const auto UsesResult = [&](const Event &E) {
    const Region *Memory = E.What == Event::Access && !E.Uses.front().MayWrite
                               ? U.get<Origins>().of(E.Uses.front().Where)
                               : nullptr;
    return Memory && (Memory->Memory == Space::Managed ||
                      Memory->Memory == Space::Pinned);
  };
  if (!Own->following(*End, Reports, UsesResult).Found.empty())
    return true;
  return Depth < budget::CallerDepth && !F.uses().empty() &&
         Own->following(*End, UsesResult, Reports).Found.empty() &&
         llvm::all_of(
             F.uses(),
             [&](const Use &Place) {
               const CallExpr *Outer = callAt(Place);
               return Outer &&
                      isFaultReportedAfter(U, *Place.In, *Outer, Depth + 1);
             });
}

static const char *whyKindIsHarmless(Unit &U, const CallExpr &Call,
                                     unsigned Depth = 0) {
  switch (harmlessKindOf(U, Call)) {
  case Harmless::Release:
    return "a failed release changes no result";
  case Harmless::Hint:
    return "the program works without this call";
  case Harmless::DeviceChoice:
    return "the work that follows fails too, or stays on the current device";
  case Harmless::Query:
    return "if the device cannot be used, the work that follows fails too";
  case Harmless::Setting:
    return "if the handle is bad, the work that follows fails too";
  case Harmless::EventUse:
    if (!U.get<StatusHabits>().TimedEvents.contains(holderOf(*Call.getArg(0))))
      return nullptr;
    [[fallthrough]];
  case Harmless::Timer:
    return "a failed timer changes no result";
  case Harmless::No:
    break;
  }
  // A helper that returns a status is as harmless as all its calls, unless it
  // has failures of its own.
  const Function *Helper = U.code().find(Call.getDirectCallee());
  if (!Helper || Depth == budget::CallerDepth)
    return nullptr;
  for (const Stmt *S : Helper->statementsOf<DeclRefExpr>())
    if (const auto *Code =
            dyn_cast<EnumConstantDecl>(cast<DeclRefExpr>(S)->getDecl());
        Code && libraryOf(*cast<Expr>(S)) && !Code->getInitVal().isZero())
      return nullptr;
  const char *Why = nullptr;
  for (const Stmt *S : Helper->statementsOf<CallExpr>())
    if (const auto &Inner = *cast<CallExpr>(S); libraryOf(Inner)) {
      Why = whyKindIsHarmless(U, Inner, Depth + 1);
      if (!Why)
        break;
    }
  return Why;
}

bool sendsFixedSize(Unit &U, const Function &F, const CallExpr &Call) {
  const ApiFunction *Api = apiOf(Call, U.toolkit());
  const auto Given = [&](Role R) -> std::optional<int64_t> {
    const std::optional<unsigned> At = Api->find(R);
    return At ? U.get<Values>().integer(F, {Call.getArg(*At), {}})
              : std::nullopt;
  };
  constexpr int64_t HostToDevice = 1;
  return Api && Given(Role::Bytes) &&
         (Api->Does == Action::Fills ||
          Api->find(Role::ToDevice, Role::ToArray) ||
          Given(Role::Kind) == HostToDevice);
}

const char *whyLossIsHarmless(Unit &U, const Function &F,
                              const CallExpr &Call) {
  if (const char *Why = whyKindIsHarmless(U, Call))
    return Why;
  if (frameworkCalledBy(&Call) == Framework::DeviceAlgorithm &&
      Call.getNumArgs() > 0 &&
      cubParameter(*Call.getDirectCallee()->getParamDecl(0)) ==
          Framework::Storage &&
      isNullPointer(*Call.getArg(0), U.context()))
    return "it only asks for a size, and the call that does the work would "
           "fail too";
  if (isOnFailingPath(U, F, Call))
    return "the program is already failing here";
  if (servesCheckingMacro(U, F, Call))
    return "the call is part of a checking macro";
  if (const ApiFunction *Api = apiOf(Call, U.toolkit());
      Api && Api->Does == Action::Waits && isFaultReportedAfter(U, F, Call))
    return "a later checked call reports a kernel's fault";
  return nullptr;
}

} // namespace cuda_tidy
