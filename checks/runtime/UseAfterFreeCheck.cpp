// cuda-use-after-free: memory, a stream or an event is used or released after
// its release.
//
//   cudaFree(dev);
//   cudaMemcpy(host, dev, bytes, cudaMemcpyDeviceToHost);

#include "analysis/host/LocalResources.h"
#include "analysis/value/Launches.h"
#include "analysis/value/Values.h"
#include "models/Handles.h"
#include "runtime/KernelAccess.h"
#include "runtime/RuntimeCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class UseAfterFreeCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  void checkFunction(Unit &U, const Function &F,
                     const EventGraph &Own) override;
  void checkHandle(Unit &U, const Function &F, const LocalResource &R);
};

} // namespace

/// Whether \p E needs the memory that \p Release has freed.
static bool needsFreed(Unit &U, const Event &Release, const Event &E,
                       const MemoryUse &Use) {
  const Region &Freed = *Release.Uses.front().Where.Base;
  const Function &F = *Release.In;
  // The host's own use of the host's own memory is the C++ analyser's to find.
  if (Use.Where.Is == Address::OneOfSeveral ||
      (Release.What == Event::HostRelease &&
       (E.What == Event::Access || E.What == Event::HostRelease)) ||
      // In a loop, the same call may have allocated anew.
      (Freed.Site && F.position(Freed.Site) > F.position(Release.At)) ||
      !alwaysPrecedes(F, *Release.At, *E.At))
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
         (!U.code().find(E.call().getDirectCallee()) &&
          Use.Written->getType()->isPointerType());
}

void UseAfterFreeCheck::checkHandle(Unit &U, const Function &F,
                                    const LocalResource &R) {
  if (R.IsMemory || R.Releases.empty() ||
      U.get<Values>().changesOf(*cast<VarDecl>(R.Variable)).size() > 1)
    return;
  const CallExpr &Release = *R.Releases.front();
  for (const CallExpr *Later :
       llvm::concat<const CallExpr *const>(R.Uses, R.Releases))
    if (alwaysPrecedes(F, Release, *Later) &&
        F.position(R.Made) < F.position(&Release) &&
        reportOnce(F, *Later,
                   "'" + R.Variable->getName() + "' is " +
                       (llvm::is_contained(R.Releases, Later)
                            ? "destroyed again"
                            : "used after it is destroyed")))
      return note(Release.getBeginLoc(), "it is destroyed here");
}

void UseAfterFreeCheck::checkFunction(Unit &U, const Function &F,
                                      const EventGraph &Own) {
  llvm::DenseMap<const Region *, const Event *> Freed;
  for (const Event &E : Own.events()) {
    for (const MemoryUse &Use : E.Uses)
      if (const Event *Release = Freed.lookup(Use.Where.Base);
          Release && needsFreed(U, *Release, E, Use)) {
        if (reportOnce(
                E, E.Releases != Allocator::None
                       ? describe(E) + " frees this memory a second time"
                       : (E.What == Event::Access ? "the host" : describe(E)) +
                             " uses memory that has been freed"))
          note(Release->At->getBeginLoc(), "it is freed here");
        Freed.erase(Use.Where.Base);
      }
    // A helper may test the pointer, and set it to null.
    if (E.Releases == Allocator::None || E.Inner || E.Uses.empty())
      continue;
    if (const Address &Where = E.Uses.front().Where;
        Where.isExact() && !Where.isNull() && Where.Offset == 0)
      Freed[Where.Base] = &E;
  }
  for (const LocalResource &R : localResourcesOf(U, F))
    checkHandle(U, F, R);
}

std::unique_ptr<tidy::ClangTidyCheck>
createUseAfterFreeCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<UseAfterFreeCheck>(Name, Context);
}

} // namespace cuda_tidy
