// cuda-divergent-barrier: a barrier that only some threads of a block reach.
//
//   if (threadIdx.x < n)
//     __syncthreads();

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

  const bool FlagEarlyReturn = flag("FlagEarlyReturn");
};

} // namespace

void DivergentBarrierCheck::checkThreads(Unit &U, const Pass &P) {
  for (const Program *Code : U.get<Programs>().cooperative())
    for (const auto &[Barrier, Branch, How, Shape] :
         divergentBarriers(U, *Code)) {
      const Stmt *Site = Barrier->siteIn(Branch->In);
      // The GPU does not wait for threads that have exited, so a barrier after
      // `if (i >= n) return;` is reported only on request.
      if (!Site ||
          (How == Control::Returns && !FlagEarlyReturn && !isStrict()) ||
          targetsOf(P, *Code, *Barrier).empty())
        continue;
      report(Site->getBeginLoc(),
             Twine(Site == Barrier->At ? "barrier" : "call with a barrier") +
                 (How == Control::Returns
                      ? " comes after some threads of the block have returned"
                      : " is not reached by all threads of the block alike"));
      noteDifference(*Branch, "threads of a block");
      if (Site != Barrier->At)
        note(Barrier->At->getBeginLoc(), "the barrier is here");
      noteCalls(*Branch->In);
      noteAssumptions(*Code, Shape);
      if (How == Control::Returns)
        notePedantic("the GPU does not wait for threads that have returned");
    }
}

std::unique_ptr<tidy::ClangTidyCheck>
createDivergentBarrierCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<DivergentBarrierCheck>(Name, Context);
}

} // namespace cuda_tidy
