// cuda-divergent-barrier: a barrier that only some threads of a block reach.
//
//   if (threadIdx.x < n)
//     __syncthreads();

#include "analysis/device/Collectives.h"
#include "analysis/device/Witnesses.h"
#include "analysis/link/UnitSummary.h"
#include "threads/Divergence.h"
#include "threads/ThreadCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class DivergentBarrierCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    ThreadCheck::storeOptions(Map);
    storeFlag(Map, "FlagEarlyReturn", FlagEarlyReturn);
  }

private:
  void checkThreads(Unit &U, const Pass &P) override;
  void noteOthersUnder(const Step &Branch, const Stmt &First,
                       ArrayRef<DivergentBarrier> All);
  void checkBlockSize(Unit &U, const Pass &P, const Program &Code);

  const bool FlagEarlyReturn = flag("FlagEarlyReturn");
};

} // namespace

/// One condition is one fault, however many barriers it holds.
void DivergentBarrierCheck::noteOthersUnder(const Step &Branch,
                                            const Stmt &First,
                                            ArrayRef<DivergentBarrier> All) {
  llvm::SmallPtrSet<const Stmt *, 8> Noted{&First};
  for (const DivergentBarrier &Other : All)
    if (const Stmt *Site = Other.Barrier->siteIn(Branch.In);
        Other.Branch == &Branch && Site && Noted.insert(Site).second)
      note(Site->getBeginLoc(), "the same holds of this barrier");
}

/// A collective is compiled for one size of block.
void DivergentBarrierCheck::checkBlockSize(Unit &U, const Pass &P,
                                           const Program &Code) {
  for (const Step &S : Code.Steps) {
    const std::optional<Collective> Is =
        S.What == Step::Barrier ? collectiveAt(S.At) : std::nullopt;
    // A branch may choose the collective that suits the block.
    if (!Is || Is->Threads == 0 || targetsOf(P, Code, S).empty() ||
        llvm::any_of(Code.controlsOf(S), [](const Step *Branch) {
          return !isLoop(Branch->At) &&
                 !findIndex(*Branch->Subject, Op::BlockIndex, 0);
        }))
      continue;
    for (const Witness &W : U.get<Witnesses>().of(Code.root())) {
      const int64_t Threads = W.Shape.threads();
      if (W.IsBlockChosen || Threads == Is->Threads ||
          (Threads < Is->Threads && Is->TakesCount))
        continue;
      report(S.At->getBeginLoc(),
             Is->name() + " is made for " + Twine(Is->Threads) +
                 " threads, but the block has " + Twine(Threads));
      if (W.From)
        note(W.From->Call->getBeginLoc(), "the kernel is launched here");
      return noteCalls(*S.In);
    }
  }
}

void DivergentBarrierCheck::checkThreads(Unit &U, const Pass &P) {
  for (const Program *Code : U.get<Programs>().cooperative()) {
    checkBlockSize(U, P, *Code);
    if (const auto Skipped = skippedGridBarrierIn(*Code);
        Skipped && !targetsOf(P, *Code, *Skipped->Barrier).empty()) {
      report(Skipped->Barrier->At->getBeginLoc(),
             "the grid's barrier is not reached by all blocks alike");
      note(Skipped->Branch->At->getBeginLoc(),
           "this depends on the block's index");
      noteCalls(*Skipped->Barrier->In);
    }
  }
  for (const Program *Code : U.get<Programs>().cooperative()) {
    const std::vector<DivergentBarrier> All = divergentBarriers(U, *Code);
    llvm::SmallPtrSet<const Step *, 4> Blamed;
    for (const auto &[Barrier, Branch, How, Shape] : All) {
      const Stmt *Site = Barrier->siteIn(Branch->In);
      // The GPU does not wait for threads that have exited, so a barrier after
      // `if (i >= n) return;` is reported only on request.
      // A collective, though, needs the values of all threads.
      const std::optional<Collective> Is = collectiveAt(Barrier->At);
      const bool IsPedantic =
          How == Control::Returns && (!Is || Is->TakesCount);
      if (!Site || (IsPedantic && !FlagEarlyReturn && !isStrict()) ||
          targetsOf(P, *Code, *Barrier).empty() ||
          !Blamed.insert(Branch).second)
        continue;
      report(Site->getBeginLoc(),
             Twine(Site != Barrier->At ? "call with a barrier"
                   : Is                ? Is->name()
                                       : "barrier") +
                 (How == Control::Returns
                      ? " comes after some threads of the block have returned"
                      : " is not reached by all threads of the block alike"));
      if (isLoop(Branch->At) && readsBlockIndex(*Branch->Subject))
        countAs({"many grid-stride loops hold a barrier", /*MostApart=*/10});
      noteDifference(*Branch, "threads of a block");
      if (Site != Barrier->At)
        note(Barrier->At->getBeginLoc(), "the barrier is here");
      noteOthersUnder(*Branch, *Site, All);
      noteCalls(*Branch->In);
      noteAssumptions(*Code, Shape);
      if (IsPedantic)
        notePedantic("the GPU does not wait for threads that have returned");
    }
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createDivergentBarrierCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<DivergentBarrierCheck>(Name, Context);
}

} // namespace cuda_tidy
