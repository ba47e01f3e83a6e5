// cuda-resource-leak: a function makes memory or a handle, and
// neither releases it nor hands it on.
//
//   cudaEvent_t start;
//   cudaEventCreate(&start); // on every call

#include "analysis/code/Syntax.h"
#include "analysis/device/Program.h"
#include "analysis/host/Interpreter.h"
#include "analysis/host/LastError.h"
#include "analysis/host/LocalResources.h"
#include "analysis/tensors/Tensors.h"
#include "analysis/value/HostNumbers.h"
#include "analysis/value/Launches.h"
#include "models/Handles.h"
#include "runtime/RunsOnce.h"
#include "runtime/RuntimeCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class ResourceLeakCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkFunction(Unit &U, const Function &F, const EventGraph &) override;
};

} // namespace

/// Whether the GPU may keep it: a kernel that is given it stores such a value,
/// or the function captures a graph.
static bool isKeptByGpu(Unit &U, const LocalResource &R) {
  const auto StoresPointer = [&](const Step &S) {
    if (S.What != Step::Write || S.Memory != Step::Global)
      return false;
    const QualType Stored = cast<Expr>(S.At)->getType();
    if (!R.IsMemory)
      return Stored->isRecordType()
                 ? U.toolkit().isUserCode(
                       Stored->getAsRecordDecl()->getLocation())
                 : U.context().hasSameUnqualifiedType(Stored,
                                                      R.Variable->getType());
    const auto *Slots = U.get<EventGraphs>().regions().slotsOf(Stored);
    return !Slots || !Slots->empty();
  };
  return ((R.IsMemory && llvm::any_of(R.In->statementsOf<CallExpr>(),
                                      [&](const Stmt *S) {
                                        return beginsCapture(apiName(
                                            *cast<CallExpr>(S), U.toolkit()));
                                      })) ||
          llvm::any_of(R.Uses, [&](const CallExpr *Use) {
            const Function *Kernel =
                U.code().find(U.get<Launches>().kernelRunBy(*R.In, *Use));
            const Program *Code =
                Kernel ? U.get<Programs>().of(*Kernel) : nullptr;
            return Code && llvm::any_of(Code->Steps, StoresPointer);
          }));
}

/// Holds for `n == 0` after an allocation of `n` elements, which made nothing.
static bool testsForEmpty(Unit &U, const LocalResource &R, const Expr &Test) {
  Values &Known = U.get<Values>();
  const Term &Condition = Known.term(*R.In, {&Test, {}});
  const auto IsInSize = [&](const Term &Count) {
    return isCount(Count) &&
           llvm::any_of(R.Made->arguments(), [&](const Expr *Argument) {
             return findIn(Known.term(*R.In, {Argument, {}}),
                           [&](const Term &T) { return &T == &Count; });
           });
  };
  return findIn(Condition, IsInSize) &&
         findIn(Condition, [](const Term &T) { return T.constant() == 0; });
}

/// Whether \p Test may ask if \p R was made at all. It names a variable that
/// the making is given, as `lengths[i] == 0` and `batch.empty()` do, or one
/// that holds its outcome.
static bool testsMaking(Unit &U, const LocalResource &R, const Expr &Test) {
  const Function &F = *R.In;
  const auto IsOutcome = [&](const Stmt *Set) {
    // `if (cudaMalloc(&p, n) != cudaSuccess) failed = true;`
    const auto FollowsMaking = [&](const Function &, const Guard &G) {
      return F.encloses(G.Condition, R.Made) && G.MustBe;
    };
    return Set && (F.encloses(Set, R.Made) ||
                   GuardSearch(FollowsMaking).finds(F, *Set) ||
                   mentions(Set, *cast<VarDecl>(R.Variable)));
  };
  bool MayAsk = false;
  walk(&Test, [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (Variable)
      MayAsk |= IsOutcome(Variable->getInit()) ||
                llvm::any_of(U.get<Values>().changesOf(*Variable), IsOutcome) ||
                (!Variable->getType()->isArithmeticType() &&
                 mentions(R.Made, *Variable));
    return !MayAsk;
  });
  return MayAsk;
}

/// Whether \p Jump goes on with a loop that makes and releases \p R each time.
static bool startsOver(const LocalResource &R, const Stmt &Jump) {
  const Function &F = *R.In;
  const Stmt *Loop = loopAround(F, Jump);
  return Loop && !R.IsTable && F.encloses(Loop, R.Made) &&
         F.encloses(Loop, R.Releases.front());
}

/// A `return` or `continue` between the making of \p R and its one release,
/// which a working program takes. One that reports a failure is left alone.
static const Stmt *exitBeforeRelease(Unit &U, const LocalResource &R) {
  const Function &F = *R.In;
  if (R.Releases.size() != 1 || !F.statementsOf<LambdaExpr>().empty())
    return nullptr;
  for (const Stmt *Exit : F.statementsOf<ReturnStmt, ContinueStmt>()) {
    if (isa<ReturnStmt>(Exit) ? F.decl().isMain() : !startsOver(R, *Exit))
      continue;
    // An arm with more in it may print an error first.
    const auto *Arm = dyn_cast<CompoundStmt>(F.parent(Exit));
    const auto *If = dyn_cast_or_null<IfStmt>(
        F.parent(Arm && Arm->size() == 1 ? Arm : Exit));
    if (If && Exit->getBeginLoc().isFileID() &&
        F.position(Exit) < F.position(R.Releases.front()) &&
        !F.encloses(Exit, R.Releases.front()) &&
        alwaysPrecedes(F, *R.Made, *Exit) &&
        !U.get<EventGraphs>().isOptional(F, *R.Made) &&
        U.get<EventGraphs>().isChoice(F, *If->getCond()) &&
        !testsForEmpty(U, R, *If->getCond()) &&
        !testsMaking(U, R, *If->getCond()))
      return Exit;
  }
  return nullptr;
}

/// Holds for `if (n > capacity) { cudaMalloc(&p, n); capacity = n; }`, where
/// nothing before the allocation can have released or kept the old memory.
static bool growsWithoutRelease(Unit &U, const LocalResource &R) {
  const Function &F = *R.In;
  const auto MayHandleOld = [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    return F.position(S) < F.position(R.Made) && !F.encloses(S, R.Made) &&
           (Call ? !Call->getDirectCallee() ||
                       U.toolkit().isUserCode(
                           Call->getDirectCallee()->getLocation())
                 : holderNamedBy(cast<Expr>(S)) == R.Variable);
  };
  if (!R.IsMemory || R.IsTable || !apiOf(*R.Made, U.toolkit()) ||
      isa<CXXConstructorDecl>(F.decl()) || F.hasErrors() ||
      llvm::any_of(F.statementsOf<CallExpr, DeclRefExpr, MemberExpr>(),
                   MayHandleOld) ||
      isNamedInOtherBuilds(U, F, F.decl().getBeginLoc(), R.Variable->getName()))
    return false;
  return GuardSearch([&](const Function &, const Guard &G) {
           const auto *Test =
               dyn_cast<BinaryOperator>(G.Condition->IgnoreParenImpCasts());
           if (!Test || !Test->isRelationalOp() ||
               Test->getLHS()->isEvaluatable(U.context()) ||
               Test->getRHS()->isEvaluatable(U.context()))
             return false;
           return llvm::any_of(
               F.statementsOf<BinaryOperator>(), [&](const Stmt *S) {
                 const auto &Set = *cast<BinaryOperator>(S);
                 const Decl *Capacity =
                     Set.getLHS()->getReferencedDeclOfCallee();
                 return Set.getOpcode() == BO_Assign && Capacity &&
                        Capacity->getDeclContext() ==
                            R.Variable->getDeclContext() &&
                        llvm::any_of(Test->children(), [&](const Stmt *Side) {
                          return cast<Expr>(Side)
                                     ->getReferencedDeclOfCallee() == Capacity;
                        });
               });
         })
      .finds(F, *R.Made);
}

/// A field or a global variable is reported only if most of those that are made
/// with it are released. That shows the release to be in this unit.
void ResourceLeakCheck::checkUnit(Unit &U, const Pass &P) {
  RuntimeCheck::checkUnit(U, P);
  U.get<RunsOnce>().tellOtherFiles();
  const std::vector<LocalResource> All = lastingResourcesOf(U);
  for (const LocalResource &R : All) {
    if (growsWithoutRelease(U, R) &&
        reportOnce(*R.In, *R.Made,
                   "each time '" + R.Variable->getName() +
                       "' grows, its old memory is lost"))
      continue;
    if (R.Escapes || !R.Releases.empty())
      continue;
    const LocalResource *Other = nullptr;
    int Lead = 0;
    for (const LocalResource &Each : All)
      if (Each.In == R.In && Each.IsMemory == R.IsMemory &&
          Each.Variable->getDeclContext() == R.Variable->getDeclContext()) {
        Lead += Each.ReleasedIn ? 1 : Each.Escapes ? 0 : -1;
        Other = Each.ReleasedIn && Each.ReleasedIn != R.In ? &Each : Other;
      }
    if (Other && Lead >= 0 && !Other->ReleasedIn->hasErrors() &&
        !isNamedInOtherBuilds(U, *Other->ReleasedIn,
                              Other->ReleasedIn->decl().getBeginLoc(),
                              R.Variable->getName()) &&
        reportOnce(*R.In, *R.Made,
                   "'" + R.Variable->getName() + "' is never given to '" +
                       R.Releaser + "'"))
      note(Other->Releases.front()->getBeginLoc(),
           "'" + Other->Variable->getName() +
               "', which is made with it, is released here");
  }
}

void ResourceLeakCheck::checkFunction(Unit &U, const Function &F,
                                      const EventGraph &) {
  std::vector<LocalResource> All = localResourcesOf(U, F);
  llvm::append_range(All, returnedResourcesOf(U, F));
  if (All.empty() || F.hasErrors() ||
      llvm::any_of(F.statementsOf<CallExpr>(), [&](const Stmt *S) {
        return releasesEverything(apiName(*cast<CallExpr>(S), U.toolkit()));
      }))
    return;
  for (const LocalResource &R : All) {
    // One release behind the loop that allocates frees only the last.
    const Stmt *Loop =
        R.Releases.empty() || R.IsTable ? nullptr : loopThatRepeats(F, *R.Made);
    const bool IsReleased =
        llvm::any_of(R.Releases, [&](const CallExpr *Release) {
          return !Loop || F.encloses(Loop, Release);
        });
    const Stmt *Exit = IsReleased ? exitBeforeRelease(U, R) : nullptr;
    if (R.Escapes || (IsReleased && !Exit) ||
        isNamedInOtherBuilds(U, F, R.Made->getEndLoc(),
                             R.Variable->getName()) ||
        isKeptByGpu(U, R))
      continue;
    if (Loop && !Exit) {
      if (reportOnce(F, *R.Made,
                     "each iteration sets '" + R.Variable->getName() +
                         "' anew, and only the last is given to '" +
                         R.Releaser + "'"))
        note(R.Releases.front()->getBeginLoc(), "it is released here");
      continue;
    }
    // The loops that fill a table make each element once.
    const Stmt *Making = R.IsTable ? F.decl().getBody() : cast<Stmt>(R.Made);
    const Clause Once = isUnderStaticFlag(F, *R.Made)
                            ? Clause{"", true}
                            : U.get<RunsOnce>().at({&F, Making});
    const bool Repeats = !U.get<RunsOnce>().holds(Once);
    if (Exit) {
      const bool Returns = isa<ReturnStmt>(Exit);
      if (Repeats &&
          reportOnce(F, *R.Made,
                     Twine(Returns ? "an early return" : "a 'continue'") +
                         " skips the '" + R.Releaser + "' of '" +
                         R.Variable->getName() + "'")) {
        takeBackIf(F, *R.Made, Once);
        note(Exit->getBeginLoc(), Returns ? "the function returns here"
                                          : "the next iteration starts here");
      }
      continue;
    }
    const auto Other = llvm::find_if(All, [&](const LocalResource &Each) {
      return Each.Releaser == R.Releaser && !Each.Releases.empty();
    });
    if ((!Repeats && Other == All.end() && !isStrict()) ||
        !reportOnce(
            F, *R.Made,
            "'" + R.Variable->getName() + "' is never given to '" + R.Releaser +
                "'" +
                (Repeats ? ", so each run of this code loses one more" : "")))
      continue;
    if (Other != All.end())
      note(Other->Releases.front()->getBeginLoc(),
           "the function releases '" + Other->Variable->getName() + "' here");
    else if (!Repeats)
      notePedantic("the end of the program releases it");
    else if (!isStrict())
      takeBackIf(F, *R.Made, Once);
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createResourceLeakCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<ResourceLeakCheck>(Name, Context);
}

} // namespace cuda_tidy
