// cuda-use-after-free: memory, a stream or an event is used or released after
// its release.
//
//   cudaFree(dev);
//   cudaMemcpy(host, dev, bytes, cudaMemcpyDeviceToHost);

#include "analysis/code/Names.h"
#include "analysis/code/Reads.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/LocalResources.h"
#include "analysis/host/PointerFlow.h"
#include "analysis/tensors/Density.h"
#include "analysis/tensors/Lifetimes.h"
#include "analysis/value/Launches.h"
#include "analysis/value/Values.h"
#include "models/Handles.h"
#include "runtime/CopiedOwners.h"
#include "runtime/DestroyedHandles.h"
#include "runtime/KernelAccess.h"
#include "runtime/RuntimeCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class UseAfterFreeCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkOwnedPointers(const Function &F);
  void reportDangling(const DanglingData &Data);
  void checkFunction(Unit &U, const Function &F,
                     const EventGraph &Own) override;
  void checkHandle(Unit &U, const Function &F, const CallExpr &Release,
                   const Expr &Handle);
};

} // namespace

/// The whole of `if (p) cudaFree(p);`, which frees whatever there is to free.
static const Stmt &withNullTest(Unit &U, const Event &Release) {
  const Function &F = *Release.In;
  const Stmt *Outer = F.statementAround(Release.At);
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Outer);
      Block && Block->size() == 1)
    Outer = F.parent(Block);
  const auto *If = dyn_cast_or_null<IfStmt>(Outer);
  if (!If || If->getElse() || !If->getCond())
    return *Release.At;
  const Expr *Tested = If->getCond()->IgnoreParenImpCasts();
  if (const auto *Test = dyn_cast<BinaryOperator>(Tested);
      Test && Test->getOpcode() == BO_NE &&
      isNullPointer(*Test->getRHS(), U.context()))
    Tested = Test->getLHS();
  if (areSpelledAlike(*Tested, *Release.Uses.front().Written, U.context()))
    return *If;
  return *Release.At;
}

/// Whether each run of its function gets to \p Release.
static bool isUnconditional(Unit &U, const Event &Release) {
  const Function &F = *Release.In;
  const auto IsEarlier = [&](const Stmt *Exit) {
    return !F.encloses(Exit, Release.At) &&
           F.position(Exit) < F.position(Release.At);
  };
  return llvm::none_of(F.statementsOf<ReturnStmt>(), IsEarlier) &&
         !hasGuard(F, withNullTest(U, Release));
}

/// Whether the helpers behind \p Release free on every path, and leave the
/// pointer as it is or renew it. One that sets it to null may be called again.
static bool isSureInHelpers(Unit &U, const Event &Release) {
  for (const Event *E = Release.Inner; E; E = E->Inner) {
    const Summary &Effect = U.get<EventGraphs>().of(*E->In)->summary();
    const auto IsNew = [](const auto &Store) {
      return Store.second.isExact() &&
             Store.second.Base->What == Region::Allocation;
    };
    if (!llvm::all_of(Effect.Stores, IsNew) || !Effect.Forgotten.empty() ||
        Effect.ForgetsShared || isa<CXXDestructorDecl>(E->In->decl()) ||
        !isUnconditional(U, *E))
      return false;
  }
  return true;
}

/// Holds for `cudaFree(p); goto done;` before `done: cudaFree(p);`, with
/// nothing on the way that names `p` or may turn aside.
static bool jumpsTo(Unit &U, const Event &Release, const Event &Again) {
  const Function &F = *Release.In;
  const VarDecl *Pointer = variableIn(*Release.Uses.front().Written);
  const auto *Block =
      dyn_cast_or_null<CompoundStmt>(F.statementAround(Release.At));
  const auto *Jump = Block ? dyn_cast<GotoStmt>(Block->body_back()) : nullptr;
  if (!Jump || Release.Inner || Again.Inner ||
      Again.Releases == Allocator::None || !Pointer ||
      !Pointer->isLocalVarDecl() ||
      variableIn(*Again.Uses.front().Written) != Pointer)
    return false;
  const auto IsClear = [&](std::optional<unsigned> From, const Stmt &To) {
    return llvm::none_of(
        F.statementsOf<DeclRefExpr, IfStmt, SwitchStmt, ReturnStmt, GotoStmt,
                       AbstractConditionalOperator>(),
        [&](const Stmt *S) {
          const auto *Name = dyn_cast<DeclRefExpr>(S);
          return F.position(S) > From && F.position(S) < F.position(&To) &&
                 !F.encloses(Release.At, S) &&
                 (!Name || Name->getDecl() == Pointer);
        });
  };
  const std::optional<unsigned> Label = F.position(Jump->getLabel()->getStmt());
  return Label < F.position(Again.At) && Label > F.position(Jump) &&
         IsClear(F.position(Release.At), *Jump) &&
         IsClear(Label, withNullTest(U, Again));
}

/// Whether \p E runs only if \p Release has failed, as a fallback does.
static bool followsFailureOf(Unit &U, const Event &Release, const Event &E) {
  const auto IsFailure = [&](const Function &F, const Guard &G) {
    const Term *Test = &U.get<Values>().term(F, {G.Condition, {}}).uncast();
    bool MustBe = G.MustBe;
    for (; Test->Kind == Op::Xor && Test->Operands[1]->constant();
         Test = &Test->Operands[0]->uncast())
      MustBe = !MustBe;
    if (Test->Kind != Op::Equal)
      return false;
    const Term *Status = &Test->Operands[0]->uncast(),
               *Other = &Test->Operands[1]->uncast();
    if (Status->constant())
      std::swap(Status, Other);
    return Status->Origin == Release.At && Other->constant() &&
           MustBe == (Other->Value != 0);
  };
  return GuardSearch(IsFailure).finds(*E.In, *E.At);
}

/// Whether \p E needs the memory that \p Release has freed.
static bool needsFreed(Unit &U, const Event &Release, const Event &E,
                       const MemoryUse &Use) {
  const Region &Freed = *Release.Uses.front().Where.Base;
  const Function &F = *Release.In;
  // cuda-error-macro reports a macro that evaluates its argument twice.
  if (U.sources().getFileLoc(E.At->getBeginLoc()) ==
      U.sources().getFileLoc(Release.At->getBeginLoc()))
    return false;
  // The host's own use of the host's own memory is the C++ analyser's to find.
  if (Use.Where.Is == Address::OneOfSeveral ||
      (Release.What == Event::HostRelease &&
       (E.What == Event::Access || E.What == Event::HostRelease)) ||
      // In a loop, the same call may have allocated anew.
      (Freed.Site && F.position(Freed.Site) > F.position(Release.At)) ||
      !(alwaysPrecedes(F, withNullTest(U, Release), *E.At) ||
        jumpsTo(U, Release, E)) ||
      followsFailureOf(U, Release, E))
    return false;
  if (Freed.By != Allocator::Device &&
      llvm::any_of(F.statementsOf<CallExpr>(), [&](const Stmt *S) {
        return F.position(S) > F.position(Release.At) &&
               F.position(S) < F.position(E.At) &&
               mayReallocate(apiName(*cast<CallExpr>(S), U.toolkit()));
      }))
    return false;
  // A kernel may be given a pointer that it ignores.
  return E.What != Event::Launch || U.get<KernelAccess>().find(E, Use) ||
         (!U.code().find(E.kernel()) &&
          Use.Written->getType()->isPointerType());
}

/// The local object whose constructor has allocated \p Memory, if its
/// destructor always frees the field that holds it; or null.
static const VarDecl *ownerOf(Unit &U, const Function &F,
                              const Region &Memory) {
  const auto *Built = dyn_cast_or_null<CXXConstructExpr>(
      Memory.What == Region::Allocation ? Memory.Site : nullptr);
  const auto *Locals = dyn_cast_or_null<DeclStmt>(
      Built && F.position(Built) ? userOf(F, *Built) : nullptr);
  if (!Locals || !Locals->isSingleDecl())
    return nullptr;
  const auto *Allocation = dyn_cast<CallExpr>(Memory.original().Site);
  const Expr *Place = Allocation && Allocation->getNumArgs() > 0
                          ? addressedBy(*Allocation->getArg(0))
                          : nullptr;
  const auto *Field = dyn_cast_or_null<FieldDecl>(
      Place ? Place->getReferencedDeclOfCallee() : nullptr);
  const Function *End =
      U.code().find(Built->getConstructor()->getParent()->getDestructor());
  const EventGraph *Own = End ? U.get<EventGraphs>().of(*End) : nullptr;
  const auto FreesIt = [&](const Event &E) {
    return E.Releases != Allocator::None && !E.Inner && !E.Uses.empty() &&
           E.Uses.front()
                   .Written->IgnoreParenCasts()
                   ->getReferencedDeclOfCallee() == Field &&
           isUnconditional(U, E);
  };
  return Field && !Field->isMutable() && Own &&
                 llvm::any_of(Own->events(), FreesIt)
             ? dyn_cast<VarDecl>(Locals->getSingleDecl())
             : nullptr;
}

/// The local vector on the device, or another owner, whose block has ended when
/// \p E needs its elements; or null. One that is moved or swapped may have
/// handed them on.
static const VarDecl *endedOwnerOf(Unit &U, const Event &E,
                                   const MemoryUse &Use) {
  const Function &F = *E.In;
  if (!Use.Where.Base || Use.Where.Is == Address::OneOfSeveral)
    return nullptr;
  const VarDecl *Vector = Use.Where.Base->deviceVector();
  const VarDecl *Owner = Vector ? Vector : ownerOf(U, F, *Use.Where.Base);
  if (!Owner || !Owner->hasLocalStorage() ||
      Owner->getType()->isReferenceType() || !Owner->getInit() ||
      !F.position(Owner->getInit()))
    return nullptr;
  const Stmt *Block = Owner->getInit();
  while (Block && !isa<CompoundStmt>(Block))
    Block = F.parent(Block);
  const auto MayHandOn = [&](const Stmt *Name) {
    if (cast<DeclRefExpr>(Name)->getDecl() != Owner)
      return false;
    const CXXMemberCallExpr *Call = methodCallOn(F, *Name);
    return !Call || Call->getNumArgs() > 0 ||
           (!Vector && !Call->getMethodDecl()->isConst());
  };
  return Block && !F.encloses(Block, E.At) &&
                 F.position(Block) < F.position(E.At) &&
                 llvm::none_of(F.statementsOf<DeclRefExpr>(), MayHandOn)
             ? Owner
             : nullptr;
}

void UseAfterFreeCheck::checkHandle(Unit &U, const Function &F,
                                    const CallExpr &Release,
                                    const Expr &Handle) {
  const CallExpr *Later = useAfterDestruction(U, F, Release, Handle);
  if (Later &&
      reportOnce(
          F, *Later,
          "'" + nameOf(cast<NamedDecl>(Handle.getReferencedDeclOfCallee())) +
              "' is " +
              (destroysHandle(apiName(*Later, U.toolkit()))
                   ? "destroyed again"
                   : "used after it is destroyed")))
    note(Release.getBeginLoc(), "it is destroyed here");
}

void UseAfterFreeCheck::checkFunction(Unit &U, const Function &F,
                                      const EventGraph &Own) {
  llvm::DenseMap<const Region *, const Event *> Freed;
  for (const Event &E : Own.events()) {
    for (const MemoryUse &Use : E.Uses)
      if (const VarDecl *Owner = endedOwnerOf(U, E, Use);
          Owner &&
          (E.What != Event::Launch || U.get<KernelAccess>().find(E, Use)) &&
          reportOnce(E, describe(E) + " uses the elements of '" +
                            Owner->getName() + "' after the end of its block"))
        note(Owner->getLocation(), "it is declared here");
    for (const MemoryUse &Use : E.Uses)
      if (const Event *Release = Freed.lookup(Use.Where.Base);
          Release && needsFreed(U, *Release, E, Use)) {
        if (reportOnce(E,
                       E.Releases != Allocator::None
                           ? describe(E) + " frees this memory a second time"
                           : describe(E) + " uses memory that has been freed"))
          note(Release->At->getBeginLoc(), "it is freed here");
        Freed.erase(Use.Where.Base);
      }
    if (E.Releases == Allocator::None || E.Uses.empty() ||
        !isSureInHelpers(U, E))
      continue;
    if (const Address &Where = E.Uses.front().Where;
        Where.isExact() && !Where.isNull() && Where.Offset == 0)
      Freed[Where.Base] = &E;
  }
  for (const Stmt *S : F.statementsOf<CallExpr>())
    for (const Expr *Handle : handlesDestroyedBy(U, F, *cast<CallExpr>(S)))
      checkHandle(U, F, *cast<CallExpr>(S), *Handle);
  for (const LocalResource &R : localResourcesOf(U, F))
    for (const CallExpr *Release : R.Releases)
      if (const Stmt *Loop = loopThatRepeats(F, *Release);
          Loop && !R.IsTable && !F.encloses(Loop, R.Made) &&
          U.get<Values>().changesOf(*cast<VarDecl>(R.Variable)).size() == 1 &&
          reportOnce(F, *Release,
                     "each iteration releases '" + R.Variable->getName() +
                         "', which is made only once"))
        note(R.Made->getBeginLoc(), "it is made here");
}

void UseAfterFreeCheck::reportDangling(const DanglingData &Data) {
  const auto [In, At] = Data.Taken;
  if (!reportOnce(
          *In, *At,
          "the pointer outlives " +
              (Data.Owner ? "the tensor '" + Data.Owner->getNameAsString() + "'"
                          : "the temporary tensor") +
              " that owns its memory"))
    return;
  takeBackIf(*In, *At, Data.Unless);
  note(Data.Made->getExprLoc(),
       "'" + Data.Made->getDirectCallee()->getNameAsString() +
           "' may make a new tensor; keep that in a variable for as long as "
           "the pointer is used");
}

/// `void *storage = allocator.allocate(bytes).get();`
void UseAfterFreeCheck::checkOwnedPointers(const Function &F) {
  for (const Stmt *S : F.statementsOf<CXXMemberCallExpr>())
    if (const auto &Call = *cast<CXXMemberCallExpr>(S);
        frameworkCalledBy(S) == Framework::OwnedPointer &&
        Call.getImplicitObjectArgument()->IgnoreParenImpCasts()->isPRValue() &&
        holderOf({&F, &carrierOf({&F, &Call})}))
      reportOnce(F, Call,
                 "the pointer outlives the temporary that owns its memory");
}

void UseAfterFreeCheck::checkUnit(Unit &U, const Pass &P) {
  RuntimeCheck::checkUnit(U, P);
  for (const auto &[F, Own] : U.get<EventGraphs>().onHost())
    for (const auto &[Copy, Field, Release] : U.get<CopiedOwners>().in(*F))
      if (reportOnce(*F, *Copy,
                     "the copy shares '" + Field->getName() +
                         "' with the original, and the first of them to be "
                         "destroyed releases it for both"))
        note(Release->getBeginLoc(), "the destructor releases it here");
  if (!U.get<Tensors>().isExtension())
    return;
  for (const Function &F : U.code().functions()) {
    checkOwnedPointers(F);
    if (!F.enclosing())
      for (const DanglingData &Data : danglingDataIn(U, F))
        reportDangling(Data);
  }
  U.get<Density>().tellOtherFiles();
}

std::unique_ptr<tidy::ClangTidyCheck>
createUseAfterFreeCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<UseAfterFreeCheck>(Name, Context);
}

} // namespace cuda_tidy
