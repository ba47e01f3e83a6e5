// cuda-warp-sync: a warp function with the wrong mask or width, and code that
// expects a warp to move in lockstep.
//
//   if (threadIdx.x < 8)
//     x += __shfl_xor_sync(0xffffffff, x, 4); // lanes 8 to 31 never call
//   __syncthreads();

#include "Protocol.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/BlockShapes.h"
#include "analysis/device/Witnesses.h"
#include "analysis/value/Facts.h"
#include "analysis/value/HostNumbers.h"
#include "analysis/value/Launches.h"
#include "models/Builtins.h"
#include "threads/Divergence.h"
#include "threads/ThreadCheck.h"
#include "threads/WarpMasks.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class WarpSyncCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

private:
  void checkThreads(Unit &U, const Pass &P) override;
  void checkShuffle(Unit &U, const Step &S);
  void reportMask(const Program &Code, const WrongMask &Wrong);
  void reportLockstep(const Pass &P, const Race &R);
  void checkLastWarp(Unit &U, const Pass &P, const Launch &L);
  bool checkFixedBlock(Unit &U, const Program &Code, const Step &S);
  void checkGuardedReduction(Unit &U, const Program &Code, const Step &S);
};

} // namespace

static std::string nameOf(const Step &Call) {
  return cast<CallExpr>(Call.At)->getDirectCallee()->getNameAsString();
}

/// Whether the data is in the place of the mask.
/// `__shfl_down_sync(value, offset, 32)` compiles, and shuffles the offset.
static bool isMaskLeftOut(Unit &U, const CallExpr &Call, const Step &S) {
  const QualType First = Call.getArg(0)->IgnoreParenImpCasts()->getType();
  // A call with all four arguments, or with a constant first, has its mask.
  if (!isa<CXXDefaultArgExpr>(Call.getArg(3)) || S.Subject->constant())
    return false;
  return First->isFloatingType() ||
         (S.Value->UniformIn == Uniformity::Block && S.Value->Type.Bits > 0 &&
          S.Subject->UniformIn != Uniformity::Block &&
          (First->isSignedIntegerType() ||
           S.Subject->UniformIn == Uniformity::Thread) &&
          (Call.getArg(2)->isEvaluatable(U.context()) ||
           Facts(U, Facts::AsSize)
                   .of(*S.In->Runs, {Call.getArg(2), {}})
                   .exact() == WarpSize));
}

/// The lanes of one arm may only send what those of the other receive.
static bool suppliesOtherArm(const Function &F, const CallExpr &Call) {
  const Stmt *Arm =
      isa_and_nonnull<CompoundStmt>(F.parent(&Call)) ? F.parent(&Call) : &Call;
  const auto *If = dyn_cast_or_null<IfStmt>(F.parent(Arm));
  return If && llvm::any_of(F.statementsOf<CallExpr>(), [&](const Stmt *S) {
           return F.encloses(If, S) && !F.encloses(Arm, S) &&
                  cast<CallExpr>(S)->getDirectCallee() ==
                      Call.getDirectCallee();
         });
}

void WarpSyncCheck::checkShuffle(Unit &U, const Step &S) {
  const auto &Call = *cast<CallExpr>(S.At);
  if (!isShuffle(builtinNamed(nameOf(S))) || Call.getNumArgs() != 4)
    return;
  const std::optional<int64_t> Lanes =
      U.get<Values>().integer(*S.In->Runs, {Call.getArg(3), {}});
  if (isMaskLeftOut(U, Call, S))
    report(Call.getBeginLoc(), "the first argument of " + nameOf(S) +
                                   " is its mask, but is given the data");
  // One of a constant is an old way to bring the lanes together.
  else if (isDropped(*S.In->Runs, Call) &&
           !suppliesOtherArm(*S.In->Runs, Call) &&
           !isa_and_nonnull<ExplicitCastExpr>(S.In->Runs->parent(&Call)) &&
           Call.getArg(1)->IgnoreParenImpCasts()->isLValue() &&
           !Call.getArg(1)->isEvaluatable(U.context()))
    report(Call.getBeginLoc(),
           "the result of " + nameOf(S) +
               " is dropped, and its argument stays as it is");
  else if (Lanes && (*Lanes > WarpSize || !llvm::isPowerOf2_64(*Lanes)))
    report(Call.getBeginLoc(),
           "the width of " + nameOf(S) + " must be 1, 2, 4, 8, 16 or 32");
  else
    return;
  noteInstantiation(S.In->Runs->decl());
}

void WarpSyncCheck::reportMask(const Program &Code, const WrongMask &Wrong) {
  const SourceLocation At = Wrong.Call->At->getBeginLoc();
  const std::string Mask = "the mask of " + nameOf(*Wrong.Call);
  if (Wrong.OmittedLane) {
    report(At, Mask + " omits lanes that call it");
    note(At, "lane " + Twine(*Wrong.OmittedLane) + " is the first of them");
  } else {
    report(At, Mask + " names lanes that do not arrive");
    noteDifference(*Wrong.Branch, "lanes of a warp");
    note(Wrong.Elsewhere->At->getBeginLoc(), "the other lanes wait here");
  }
  noteCalls(*Wrong.Call->In);
  noteAssumptions(Code, Wrong.Shape);
}

void WarpSyncCheck::reportLockstep(const Pass &P, const Race &R) {
  TargetList Targets = targetsOf(P, *R.In, *R.Later);
  llvm::erase_if(Targets, runsWarpInStep);
  if (Targets.empty())
    return;
  report(R.Later->At->getBeginLoc(),
         "volatile does not keep the lanes of a warp in step; this needs "
         "__syncwarp" +
             onTargets(Targets));
  noteOtherAccess(R);
}

/// A block of `min(width, 1024)` threads is as wide as the data, and so may end
/// in a part of a warp.
void WarpSyncCheck::checkLastWarp(Unit &U, const Pass &P, const Launch &L) {
  Values &Known = U.get<Values>();
  const Function *Kernel = U.code().find(L.Kernel);
  if (!Kernel ||
      Known.term(*L.In, L.Block.field("x")).uncast().Kind != Op::Minimum ||
      Known.integer(*L.In, L.Block.field("y")) != 1)
    return;
  const Fact Width = Facts(U, Facts::AsSize).of(*L.In, L.Block.field("x"));
  // The width may be what a helper rounds, or the smaller of two limits.
  const bool IsOfData = llvm::any_of(
      operandsOf(Op::Minimum, Known.term(*L.In, L.Block.field("x"))),
      [](const Term *T) {
        // `width`, `x.size(1)` or `shape[1]`, but not `maxThreads()`.
        const auto *Getter = dyn_cast_or_null<CXXMemberCallExpr>(T->Origin);
        return isCount(*T) && (isa_and_nonnull<ParmVarDecl>(T->Variable) ||
                               isa_and_nonnull<ArraySubscriptExpr>(T->Origin) ||
                               (Getter && Getter->getNumArgs() > 0));
      });
  const bool IsTested = !remainderTestsOf(*L.In).empty();
  const Program *Code =
      IsOfData && !IsTested && !Width.exact() && Width.allows(WarpSize + 1)
          ? U.get<Programs>().of(*Kernel)
          : nullptr;
  for (const Step &S : Code ? ArrayRef(Code->Steps) : ArrayRef<Step>())
    if (S.What == Step::WarpCall && S.Subject &&
        S.Subject->constant() == UINT32_MAX &&
        llvm::is_contained({"__shfl_xor_sync", "__shfl_down_sync"},
                           nameOf(S)) &&
        !targetsOf(P, *Code, S).empty()) {
      // A kernel that asks for the size of its last warp allows for this.
      if (llvm::any_of(Code->Steps, [&](const Step &Test) {
            return Test.What == Step::Branch && !isLoop(Test.At) &&
                   findIndex(*Test.Subject, Op::BlockSize, 0) &&
                   !findIndex(*Test.Subject, Op::BlockIndex, 0) &&
                   (!findIndex(*Test.Subject, Op::ThreadIndex, 0) ||
                    (S.Around && Test.Around == S.Around));
          }))
        return;
      report(L.Call->getBeginLoc(),
             "the block need not be a whole number of warps, but the kernel "
             "shuffles among all 32 lanes");
      return note(S.At->getBeginLoc(), "this reads lanes that do not exist");
    }
}

/// Reports a block such as one of 80 threads, all of which get to \p S.
bool WarpSyncCheck::checkFixedBlock(Unit &U, const Program &Code,
                                    const Step &S) {
  // A test may leave the last warp out, or choose other code for such a block.
  if (llvm::any_of(Code.controlsOf(S), [](const Step *Branch) {
        return !isLoop(Branch->At) ||
               Branch->Subject->UniformIn != Uniformity::Block ||
               findIndex(*Branch->Subject, Op::BlockSize, 0);
      }))
    return false;
  for (const Witness &W : U.get<Witnesses>().of(Code.root())) {
    const unsigned Threads = W.Shape.threads();
    // One thread is a warm-up, or a test of the launch.
    if (!W.From || W.Count != 0 || W.IsOptional || Threads == 1 ||
        Threads % WarpSize == 0)
      continue;
    report(
        S.At->getBeginLoc(),
        "this reduces over all 32 lanes, but the block's last warp has only " +
            Twine(Threads % WarpSize) + ", so the result is undefined");
    note(W.From->Call->getBeginLoc(),
         "the block has " + Twine(Threads) + " threads");
    noteCalls(*S.In);
    return true;
  }
  return false;
}

/// Holds for `label[i] == -1`, which each lane decides by an item of its own.
static bool testsOwnItem(const Step &Branch) {
  const auto IsOwnItem = [](const Term &T) {
    return T.Kind == Op::Load && !T.Operands[0]->MayBeShared &&
           findUnder(*T.Operands[0], isPolynomial, [](const Term &Index) {
             return axisOfGridIndex(Index) == 0U;
           });
  };
  return !isLoop(Branch.At) &&
         Branch.Subject->UniformIn == Uniformity::Thread &&
         findUnder(
             *Branch.Subject,
             [](const Term &T) {
               return T.Kind >= Op::Cast || T.Kind == Op::Branch ||
                      T.Kind == Op::Derived;
             },
             IsOwnItem);
}

/// Whether the lanes that \p Branch keeps from \p S are sure to be missed
/// there.
static bool leavesGaps(Unit &U, const Program &Code, const Step &Branch,
                       const Step &S) {
  bool MayAbort = false;
  if (const auto *If = dyn_cast<IfStmt>(Branch.At);
      If && controlOf(Branch, S) != Control::Encloses)
    walk(If, [&](const Stmt &Part) {
      const auto *Call = dyn_cast<CallExpr>(&Part);
      MayAbort |= Call && Call->getType()->isVoidType() &&
                  !U.code().find(Call->getDirectCallee());
      return true;
    });
  // A vote may make sure that all lanes are there.
  const auto MayAskWarp = [](const Step *Other) {
    return Other->Subject->UniformIn == Uniformity::Unknown ||
           findIn(*Other->Subject,
                  [](const Term &T) { return T.Kind == Op::Vote; });
  };
  return !MayAbort && llvm::none_of(Code.controlsOf(S), MayAskWarp) &&
         hasSeveralThreads(U, Code, 0);
}

/// `if (i >= n) return;` takes lanes out of the last warp of a rounded-up grid.
void WarpSyncCheck::checkGuardedReduction(Unit &U, const Program &Code,
                                          const Step &S) {
  for (const Step *Branch : Code.controlsOf(S)) {
    if (testsOwnItem(*Branch) && leavesGaps(U, Code, *Branch, S)) {
      report(S.At->getBeginLoc(),
             "this reduces over all 32 lanes, but their data keep some from "
             "taking part, so the result is undefined");
      note(Branch->At->getBeginLoc(),
           "they leave here; let them go on with a neutral value");
      return noteCalls(*S.In);
    }
    const Term &Test = Branch->test();
    if (Test.Kind != Op::Less || axisOfGridIndex(*Test.Operands[0]) != 0)
      continue;
    for (const Witness &W : U.get<Witnesses>().of(Code.root())) {
      const auto Given =
          W.Shape.Given.find(Test.Operands[1]->uncast().Variable);
      const int64_t Items =
          Given == W.Shape.Given.end() ? 0 : Given->second.value_or(0);
      if (W.IsOptional || W.Shape.Size[0] % WarpSize != 0 ||
          Items % WarpSize == 0 ||
          llvm::divideCeil(Items, W.Shape.Size[0]) != W.Shape.Grid[0])
        continue;
      const auto &Own = *cast<ParmVarDecl>(Given->first);
      if (mayBeRestricted(U, *W.From->In, {W.From->argument(Own), {}}) ||
          llvm::any_of(remainderTestsOf(Code.root()), [&](auto *Remainder) {
            return Remainder->getLHS()->getReferencedDeclOfCallee() == &Own;
          }))
        continue;
      report(S.At->getBeginLoc(),
             "this reduces over all 32 lanes, but those past the last item do "
             "not take part, so the result is undefined");
      note(Branch->At->getBeginLoc(),
           "they leave here; let them go on with a neutral value");
      if (W.Count != 0)
        note(W.From->Call->getBeginLoc(), W.assumption());
      return noteCalls(*S.In);
    }
  }
}

void WarpSyncCheck::checkThreads(Unit &U, const Pass &P) {
  for (const Launch &L : U.get<Launches>().all())
    checkLastWarp(U, P, L);
  for (const Program *Code : U.get<Programs>().cooperative()) {
    for (const Step &S : Code->Steps)
      if (S.What == Step::WarpCall && S.Subject &&
          !P.targetsAt(*S.In->Runs, *S.At).empty())
        checkShuffle(U, S);
    const std::vector<WrongMask> Masks = wrongMasks(U, *Code);
    for (const WrongMask &Wrong : Masks)
      if (!targetsOf(P, *Code, *Wrong.Call).empty())
        reportMask(*Code, Wrong);
    for (const Step &S : Code->Steps)
      if (Masks.empty() && reducesWholeWarp(U, S) &&
          !targetsOf(P, *Code, S).empty() && !checkFixedBlock(U, *Code, S))
        checkGuardedReduction(U, *Code, S);
  }
  // Each instantiation of an unrolled reduction may start at another line.
  llvm::DenseSet<SourceLocation> Templates;
  for (const Race &R : U.get<Races>().all())
    if (R.AssumesLockstep &&
        (!R.In->root().isInstantiated() ||
         Templates.insert(R.Later->In->Runs->decl().getLocation()).second))
      reportLockstep(P, R);
}

std::unique_ptr<tidy::ClangTidyCheck>
createWarpSyncCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<WarpSyncCheck>(Name, Context);
}

} // namespace cuda_tidy
