#include "runtime/ExpectedFailures.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Callers.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/EmittedCode.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/value/Launches.h"
#include "runtime/Ownership.h"
#include "runtime/Releases.h"
#include "runtime/TestedResults.h"
#include "clang/AST/StmtCXX.h"
#include <set>

using namespace clang;

namespace cuda_tidy {
namespace {

/// The functions that launch a kernel, however indirectly.
struct Launchers {
  explicit Launchers(Unit &U) {
    for (const Launch &L : U.get<Launches>().all())
      All.insert(L.In);
    All = functionsReaching(
        U, [&](const Function &F) { return All.contains(&F); });
  }

  llvm::DenseSet<const Function *> All;
};

/// What a function does that makes the runtime's calls before or after it fail
/// without harm. Kept, as each of its calls asks.
class Landmarks {
public:
  struct InFunction {
    /// The last event that clears the last error.
    const Event *LastClear = nullptr;
    /// The positions of the calls that reset the device, or allocate.
    std::set<unsigned> Resets, Allocations;
    /// The position of the first runtime call whose status is used, if the
    /// function goes on or returns when it fails.
    std::optional<unsigned> Probe;
    /// The first label that a failure jumps to.
    std::optional<unsigned> CleanUp;
    llvm::DenseMap<std::pair<const Decl *, const Decl *>,
                   SmallVector<const CallExpr *, 1>>
        CallsOnHandle;
    llvm::DenseMap<const Region *, SmallVector<const Event *, 1>> Releases;
  };

  explicit Landmarks(Unit &U) : U(U) {}

  const InFunction &of(const Function &F, const EventGraph &Own);

private:
  Unit &U;
  std::map<const Function *, InFunction> Known;
};

} // namespace

bool followsFailure(const Function &F, const Stmt &S) {
  for (const Stmt *Inner = &S, *Outer; (Outer = F.parent(Inner));
       Inner = Outer) {
    if (isa<CXXCatchStmt>(Outer))
      return true;
    const std::optional<Guard> G = guardOfBranch(*Outer, *Inner);
    if (!G)
      continue;
    const Expr *Status = G->Condition;
    const auto *Test = dyn_cast<BinaryOperator>(Status->IgnoreParenImpCasts());
    if (Test && Test->isEqualityOp())
      Status = Test->getLHS();
    const bool TestsSuccess = Test && Test->getOpcode() == BO_EQ;
    if (libraryOf(*Status) && TestsSuccess != G->MustBe)
      return true;
  }
  return false;
}

/// Whether a header declares \p F, and it frees something and allocates
/// nothing, or gives the GPU no work. Other files call such a function from
/// destructors.
static bool isExportedCleanUp(Unit &U, const Function &F) {
  const EventGraph *Own = U.get<EventGraphs>().of(F);
  if (U.sources().isInMainFile(F.decl().getFirstDecl()->getLocation()) ||
      handlesTensors(F.decl()))
    return false;
  bool Frees = false, Allocates = false,
       Works = U.get<Launchers>().All.contains(&F);
  for (const Event &E : Own ? Own->events() : ArrayRef<Event>()) {
    Frees |= E.Releases != Allocator::None;
    Allocates |= E.does(Action::Allocates);
    Works |= E.does(Action::Copies) || E.does(Action::Fills);
  }
  return !Allocates && (Frees || !Works);
}

/// Whether a library or another build may call \p F, at a time of its choosing:
/// an exit handler, a deleter, an allocator's `deallocate`.
static bool hasUnseenCaller(Unit &U, const Function &F) {
  const FunctionDecl &Decl = F.decl();
  return Decl.hasAttr<DestructorAttr>() ||
         Decl.getDeclName().isAnyOperatorDelete() ||
         (F.uses().empty() && Decl.isReferenced()) ||
         !U.get<InactiveCode>().mentionsOf(nameOf(&Decl)).empty() ||
         llvm::any_of(F.uses(), [](const Use &By) {
           return isa<DeclRefExpr>(By.At) && !callAt(By);
         });
}

/// A destructor, a smart pointer's deleter, or what one of them calls. A
/// release is in doubt for any caller that is out of sight.
static bool mayRunAtExit(Unit &U, const Function &F, bool IsRelease,
                         unsigned Depth = 0) {
  constexpr unsigned MostDepth = 3;
  const FunctionDecl &Decl = F.decl();
  const bool IsDeleter = Decl.getNumParams() == 1 &&
                         Decl.getParamDecl(0)->getType()->isPointerType() &&
                         Decl.getOverloadedOperator() == OO_Call &&
                         llvm::all_of(F.uses(), [](const Use &By) {
                           return isa<LambdaExpr>(By.At);
                         });
  return isa<CXXDestructorDecl>(Decl) || IsDeleter || isExportedCleanUp(U, F) ||
         (IsRelease && hasUnseenCaller(U, F)) ||
         (Depth < MostDepth && llvm::any_of(
                                   F.uses(),
                                   [&](const Use &By) {
                                     return mayRunAtExit(U, *By.In, IsRelease,
                                                         Depth + 1);
                                   }));
}

/// A free, or a call with no row that takes a handle alone, as each library's
/// `Destroy` does.
static bool isRelease(Unit &U, const Expr &E) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  if (!Call || isa<CUDAKernelCallExpr>(E))
    return !Call;
  const ApiFunction *Api = apiOf(*Call, U.toolkit());
  return Api ? Api->Does == Action::Frees
             : !statusReturnedBy(Call->getDirectCallee()) ||
                   (Call->getNumArgs() == 1 &&
                    Call->getArg(0)->getType()->isPointerType() &&
                    !isa<UnaryOperator>(Call->getArg(0)->IgnoreParenCasts()));
}

static bool resetsDevice(Unit &U, const CallExpr &Call, unsigned Depth = 0) {
  constexpr unsigned MostDepth = 2;
  const Function *Helper = U.code().find(Call.getDirectCallee());
  if (!Helper)
    return llvm::is_contained({"cudaDeviceReset", "cudaThreadExit"},
                              apiName(Call, U.toolkit()));
  // A checking function resets on its way out of the program.
  return Depth < MostDepth && Helper->runsOnHost() &&
         llvm::any_of(
             Helper->statementsOf<CallExpr>(),
             [&](const Stmt *S) {
               return resetsDevice(U, *cast<CallExpr>(S), Depth + 1) &&
                      !followsFailure(*Helper, *S);
             });
}

static std::pair<const Decl *, const Decl *> handleOf(const CallExpr &Call) {
  return {
      Call.getCalleeDecl(),
      dyn_cast_or_null<VarDecl>(Call.getArg(0)->getReferencedDeclOfCallee())};
}

static std::optional<unsigned> findProbe(const Function &F) {
  for (const Stmt *S : F.statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    const Library *Of = statusReturnedBy(Call.getDirectCallee());
    if (!Of || !Of->isRuntime() || isDropped(F, Call) || voidCastOf(F, Call))
      continue;
    const std::optional<const Stmt *> Handler = handlerOf(F, Call);
    bool Ends = !Handler;
    walk(Handler.value_or(nullptr), [&](const Stmt &Part) {
      const auto *Last = dyn_cast<CallExpr>(&Part);
      Ends |= Last && Last->getDirectCallee() &&
              Last->getDirectCallee()->isNoReturn();
      return true;
    });
    return Ends ? std::nullopt : F.position(S);
  }
  return std::nullopt;
}

const Landmarks::InFunction &Landmarks::of(const Function &F,
                                           const EventGraph &Own) {
  const auto [Entry, IsNew] = Known.try_emplace(&F);
  InFunction &Found = Entry->second;
  if (!IsNew)
    return Found;
  Found.Probe = findProbe(F);
  for (const Event &E : Own.events()) {
    if (E.Has.LastError == Effects::Clears)
      Found.LastClear = &E;
    if (E.Releases != Allocator::None && E.Uses.front().Where.isExact())
      Found.Releases[E.Uses.front().Where.Base].push_back(&E);
    if (E.does(Action::Allocates))
      Found.Allocations.insert(F.position(E.At).value_or(0));
  }
  for (const Stmt *S : F.statementsOf<CallExpr, GotoStmt>()) {
    if (const auto *Jump = dyn_cast<GotoStmt>(S)) {
      if (const auto Label = F.position(Jump->getLabel()->getStmt());
          Label && followsFailure(F, *S))
        Found.CleanUp = std::min(*Label, Found.CleanUp.value_or(*Label));
      continue;
    }
    const auto &Call = *cast<CallExpr>(S);
    if (resetsDevice(U, Call) && !followsFailure(F, Call))
      Found.Resets.insert(*F.position(S));
    else if (Call.getNumArgs() == 1 && !apiOf(Call, U.toolkit()))
      Found.CallsOnHandle[handleOf(Call)].push_back(&Call);
  }
  return Found;
}

static bool isExpectedToFail(Unit &U, const CallExpr &Call) {
  return llvm::is_contained(callsThatMayFail(), apiName(Call, U.toolkit()));
}

/// Whether \p E frees what is no allocation, or no longer one.
static bool isVainRelease(Unit &U, const EventGraph &Own, const Event &E) {
  if (!E.does(Action::Frees))
    return false;
  const Address &Pointer = E.Uses.front().Where;
  if (!Pointer.isExact() || Pointer.isNull())
    return wronglyReleasedBy(U, E);
  return wronglyReleasedBy(U, E) ||
         (Pointer.Base->What == Region::Allocation && Pointer.Offset != 0) ||
         llvm::any_of(
             U.get<Landmarks>().of(*E.In, Own).Releases.lookup(Pointer.Base),
             [&](const Event *Earlier) {
               return Earlier < &E && Own.leadsTo(*Earlier, E);
             });
}

/// Whether \p Call destroys a handle that is null, or was destroyed before.
static bool isVainDestruction(Unit &U, const Function &F, const EventGraph &Own,
                              const CallExpr &Call) {
  if (Call.getNumArgs() != 1 || apiOf(Call, U.toolkit()) || !isRelease(U, Call))
    return false;
  if (const Expr *Value = U.get<Values>().source(F, {Call.getArg(0), {}});
      Value && isNullPointer(*Value, U.context()))
    return true;
  const auto *Handle = cast_or_null<VarDecl>(handleOf(Call).second);
  const auto IsRenewedAfter = [&](const CallExpr *Earlier) {
    return llvm::any_of(U.get<Values>().writesIn(F).changesOf(*Handle),
                        [&](const Stmt *Change) {
                          return F.position(Change) > F.position(Earlier) &&
                                 F.position(Change) < F.position(&Call);
                        });
  };
  return Handle &&
         llvm::any_of(
             U.get<Landmarks>().of(F, Own).CallsOnHandle.lookup(handleOf(Call)),
             [&](const CallExpr *Earlier) {
               const Event *First = Own.endOf(*Earlier), *End = Own.endOf(Call);
               return First && First < End && Own.leadsTo(*First, *End) &&
                      !IsRenewedAfter(Earlier);
             });
}

/// Whether the device was reset before \p Position, with no allocation since.
static bool followsReset(const Landmarks::InFunction &Marks,
                         unsigned Position) {
  const auto After = Marks.Resets.lower_bound(Position);
  return After != Marks.Resets.begin() &&
         Marks.Allocations.upper_bound(*std::prev(After)) ==
             Marks.Allocations.lower_bound(Position);
}

const char *doubtAboutChecking(Unit &U, const Function &F, const Expr &Call) {
  const bool IsRelease = isRelease(U, Call);
  const EventGraph &Own = *U.get<EventGraphs>().of(F);
  const Landmarks::InFunction &Marks = U.get<Landmarks>().of(F, Own);
  const unsigned Position = F.position(&Call).value_or(0);
  if (mayRunAtExit(U, F, IsRelease))
    return "this may run at exit, after the runtime has shut down";
  if (followsFailure(F, Call) || (Marks.CleanUp && Position > Marks.CleanUp) ||
      llvm::any_of(F.uses(), [](const Use &By) {
        return followsFailure(*By.In, *By.At);
      }))
    return "after one failure, the clean-up may fail too";
  if (IsRelease && followsReset(Marks, Position))
    return "'cudaDeviceReset' may have destroyed what this call is given";
  const auto *Direct = dyn_cast<CallExpr>(&Call);
  if (!Direct || isa<CUDAKernelCallExpr>(Call))
    return nullptr;
  if (const ApiFunction *Api = apiOf(*Direct, U.toolkit());
      isExpectedToFail(U, *Direct) || (Api && Api->isQuery()))
    return "the program may expect this call to fail";
  if (isFailureHandled(U, F, *Direct))
    return "the code handles a failure by the result that it leaves";
  if (Marks.Probe && Position < Marks.Probe)
    return "the code goes on to handle a failure, such as a missing GPU";
  const Event *End = Own.endOf(Call);
  // cuda-mismatched-free asks on behalf of the call that replaces a wrong one.
  const bool Stays = End && End->At == &Call && !wronglyReleasedBy(U, *End);
  if (Stays && End->does(Action::Frees) && mayFreeOtherKind(U, *End))
    return "the memory may be of another kind, so that the call fails today";
  if ((Stays && isVainRelease(U, Own, *End)) ||
      isVainDestruction(U, F, Own, *Direct))
    return "the call may fail today, as there is nothing to release";
  if (End && Marks.LastClear > End && Own.leadsTo(*End, *Marks.LastClear))
    return "the code goes on to clear the error";
  return nullptr;
}

bool failsWithoutHarm(Unit &U, const Function &F, const EventGraph &Own,
                      const CallExpr &Call) {
  const Event *End = Own.endOf(Call);
  return isExpectedToFail(U, Call) || isFailureHandled(U, F, Call) ||
         (End->At == &Call && isVainRelease(U, Own, *End)) ||
         isVainDestruction(U, F, Own, Call);
}

} // namespace cuda_tidy
