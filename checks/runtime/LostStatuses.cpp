#include "runtime/LostStatuses.h"
#include "analysis/code/Cfgs.h"
#include "analysis/code/Names.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/Wrappers.h"
#include "fix/CheckingMacros.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Analysis/Analyses/LiveVariables.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// Collects the assignments and declarations whose variable is read later.
struct LiveStores : LiveVariables::Observer {
  void observeStmt(const Stmt *S, const CFGBlock *,
                   const LiveVariables::LivenessValues &After) override {
    const auto Add = [&](const Decl *D, const Expr *Value) {
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && Value && After.isLive(Variable))
        Values.insert(Value->IgnoreParenImpCasts());
    };
    if (const auto *Locals = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Locals->decls())
        Add(D, isa<VarDecl>(D) ? cast<VarDecl>(D)->getInit() : nullptr);
    if (const auto *Assignment = dyn_cast<BinaryOperator>(S))
      if (const auto *Name =
              dyn_cast<DeclRefExpr>(Assignment->getLHS()->IgnoreParens()))
        Add(Name->getDecl(), Assignment->getRHS());
  }

  llvm::DenseSet<const Expr *> Values;
};

} // namespace

/// Whether one of the user's functions deals with its own failures.
static bool reportsErrors(const Function &F) {
  return llvm::any_of(F.statementsOf<CallExpr, CXXThrowExpr>(), [](auto *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee)
      return !Call;
    const StringRef Name = nameOf(Callee);
    return Callee->isNoReturn() || Callee->isVariadic() || Name == "puts" ||
           Name == "fputs" || Callee->getOverloadedOperator() == OO_LessLess ||
           takesStatus(*Callee);
  });
}

static bool callsForStatus(const Function &F) {
  return llvm::any_of(F.statementsOf<CallExpr>(), [](const Stmt *S) {
    return statusReturnedBy(cast<CallExpr>(S)->getDirectCallee());
  });
}

static bool canFail(Unit &U, const CallExpr &Call) {
  if (!statusReturnedBy(Call.getDirectCallee()))
    return false;
  if (const ApiFunction *Row = U.get<Wrappers>().of(Call);
      Row && Row->Does == Action::ChecksStatus)
    return false;
  if (const Function *Own = U.code().find(Call.getDirectCallee()))
    return callsForStatus(*Own) && !reportsErrors(*Own);
  const ApiFunction *Api = apiOf(Call, U.toolkit());
  return !Api || Api->Does != Action::Polls;
}

/// The plain local that takes the value of \p Call and nothing else does.
static const VarDecl *variableSetBy(const Function &F, const CallExpr &Call) {
  const Stmt *User = userOf(F, Call);
  const VarDecl *Variable = nullptr;
  if (const auto *Locals = dyn_cast_or_null<DeclStmt>(User)) {
    for (const Decl *D : Locals->decls())
      if (const auto *V = dyn_cast<VarDecl>(D);
          V && V->getInit() && V->getInit()->IgnoreParenImpCasts() == &Call)
        Variable = V;
  } else if (const auto *Assignment = dyn_cast_or_null<BinaryOperator>(User);
             Assignment && Assignment->getOpcode() == BO_Assign &&
             isDropped(F, *Assignment)) {
    if (const auto *Name =
            dyn_cast<DeclRefExpr>(Assignment->getLHS()->IgnoreParens()))
      Variable = dyn_cast<VarDecl>(Name->getDecl());
  }
  if (!Variable || !Variable->hasLocalStorage() ||
      Variable->getParentFunctionOrMethod() != &F.decl() ||
      !Variable->getType()->isIntegralOrEnumerationType() ||
      Variable->getType().isVolatileQualified() ||
      Variable->hasAttr<UnusedAttr>())
    return nullptr;
  return Variable;
}

/// The variables that may be read where the CFG does not show it: through a
/// pointer, a reference or a capture, or in a handler.
static llvm::DenseSet<const Decl *> readOutOfSight(const Function &F) {
  llvm::DenseSet<const Decl *> Found;
  for (const Stmt *S : F.statementsOf<DeclRefExpr>()) {
    const auto *Name = cast<DeclRefExpr>(S);
    if (!Name->getType()->isIntegralOrEnumerationType())
      continue;
    const Stmt *User = F.parent(S);
    while (isa_and_nonnull<ParenExpr>(User))
      User = F.parent(User);
    const auto *Cast = dyn_cast_or_null<CastExpr>(User);
    const auto *Assignment = dyn_cast_or_null<BinaryOperator>(User);
    bool IsPlain = (Cast && Cast->getCastKind() == CK_LValueToRValue) ||
                   (Assignment && Assignment->isAssignmentOp());
    for (const Stmt *Outer = S; IsPlain && Outer;
         Outer = F.statementAround(Outer))
      IsPlain = !isa<CXXCatchStmt>(Outer);
    if (!IsPlain)
      Found.insert(Name->getDecl());
  }
  return Found;
}

static void keepUnread(Unit &U, const Function &F,
                       std::vector<LostStatus> &Lost) {
  auto *Liveness = U.get<Cfgs>().analysesOf(F).getAnalysis<LiveVariables>();
  LiveStores Live;
  if (Liveness)
    Liveness->runOnAllBlocks(Live);
  const llvm::DenseSet<const Decl *> Hidden = readOutOfSight(F);
  llvm::erase_if(Lost, [&](const LostStatus &Status) {
    return Status.Variable &&
           (!Liveness || Live.Values.contains(Status.Call) ||
            Hidden.contains(Status.Variable) ||
            isNamedInOtherBuilds(U, F, Status.Call->getEndLoc(),
                                 Status.Variable->getName()));
  });
}

/// Whether the next thing to happen after \p End clears the last error.
static bool isCleared(const EventGraph &Own, const Event &End) {
  const Event *Next = &End + 1;
  return Next != Own.events().end() && Next->Has.LastError == Effects::Clears;
}

std::vector<LostStatus> lostStatuses(Unit &U, const Function &F,
                                     const EventGraph &Own, LastError &Reads) {
  std::vector<LostStatus> Lost;
  for (const Stmt *S : F.statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    const Event *End = Own.endOf(Call);
    if (!End || !canFail(U, Call))
      continue;
    const VarDecl *Variable = variableSetBy(F, Call);
    // A macro that only passes a call on is a check that this build turns off.
    if (!Variable && (!isDropped(F, Call) || !macroAround(Call, U).empty()))
      continue;
    if (!libraryOf(Call)->isRuntime())
      Lost.push_back({&Call, Variable});
    else if ((End->At != &Call || End->Has.LastError != Effects::Clears) &&
             !isCleared(Own, *End))
      if (std::optional<Clause> Doubt = Reads.doubtAfter(F, Call))
        Lost.push_back({&Call, Variable, std::move(*Doubt)});
  }
  if (llvm::any_of(Lost, [](const LostStatus &L) { return L.Variable; }))
    keepUnread(U, F, Lost);
  return Lost;
}

} // namespace cuda_tidy
