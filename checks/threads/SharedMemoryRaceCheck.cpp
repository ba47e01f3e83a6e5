// cuda-shared-memory-race: two threads use an element of shared memory with no
// barrier between them.
//
//   s[threadIdx.x] = v[i];
//   v[i] = s[255 - threadIdx.x];

#include "analysis/builds/InactiveCode.h"
#include "analysis/device/Collectives.h"
#include "fix/InsertionPoint.h"
#include "threads/ThreadCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class SharedMemoryRaceCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

private:
  void checkThreads(Unit &U, const Pass &P) override;
  void reportAccess(const Race &R);
  void reportStorage(const Race &R);
  void suggestBarrier(Unit &U, const Function &Kernel, const Stmt &Before);

  /// The array that each pair of accesses was first reported for. Templates
  /// often pick another for each type.
  std::map<std::pair<SourceLocation, SourceLocation>, StringRef> Names;
};

} // namespace

void SharedMemoryRaceCheck::suggestBarrier(Unit &U, const Function &Kernel,
                                           const Stmt &Before) {
  const SourceManager &SM = U.sources();
  const SourceLocation At = Before.getBeginLoc();
  if (!At.isFileID() || isa<SwitchCase, LabelStmt, AttributedStmt>(Before))
    return;
  // In another build, some threads may leave before the barrier.
  if (U.get<InactiveCode>().alters(
          {Kernel.decl().getBody()->getBeginLoc(), At}))
    return;
  const auto [File, Offset] = SM.getDecomposedLoc(At);
  const bool StartsLine =
      SM.getBufferData(File).take_front(Offset).rtrim(" \t").ends_with("\n");
  const std::string Gap = StartsLine ? newLineLike(U, At) : " ";
  Fix Barrier;
  Barrier.add(FixItHint::CreateInsertion(At, "__syncthreads();" + Gap));
  suggest(At, "all threads get here, so a barrier would fit", Barrier);
}

void SharedMemoryRaceCheck::reportAccess(const Race &R) {
  const StringRef Array =
      Names
          .try_emplace({writtenAt(*R.Later), writtenAt(*R.Earlier)},
                       R.Variable->getName())
          .first->second;
  const std::string Name = ("shared '" + Array + "'").str();
  report(writtenAt(*R.Later),
         R.Earlier == R.Later
             ? "several threads store values of their own in one element of " +
                   Name
             : (R.Later->What == Step::Read ? "read of " : "write to ") + Name +
                   " races with another thread, as no barrier comes between "
                   "them");
  noteOtherAccess(R);
}

void SharedMemoryRaceCheck::reportStorage(const Race &R) {
  const auto NameOf = [](const Step &S) {
    return S.Storage ? collectiveAt(S.At)->name() : "an access";
  };
  report(writtenAt(*R.Later),
         (R.Later->Storage ? NameOf(*R.Later) : "this write") +
             " reuses the shared '" + R.Variable->getName() +
             "', with no barrier since its last use");
  note(R.Earlier->At->getBeginLoc(),
       "other threads may still be in " + NameOf(*R.Earlier) + " here" +
           (R.Earlier >= R.Later && R.Earlier->Around
                ? ", in the iteration before"
                : ""));
  noteCalls(*R.Later->In);
}

void SharedMemoryRaceCheck::checkThreads(Unit &U, const Pass &P) {
  for (const Race &R : U.get<Races>().all()) {
    // cuda-warp-sync reports races within a warp through `volatile`.
    if (R.AssumesLockstep || targetsOf(P, *R.In, *R.Later).empty() ||
        (R.IsOrderedInStep && llvm::all_of(P.allTargets(), runsWarpInStep)))
      continue;
    if (R.Earlier->Storage || R.Later->Storage)
      reportStorage(R);
    else
      reportAccess(R);
    if (const Stmt *Place = placeForBarrier(R))
      suggestBarrier(U, R.In->root(), *Place);
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createSharedMemoryRaceCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<SharedMemoryRaceCheck>(Name, Context);
}

} // namespace cuda_tidy
