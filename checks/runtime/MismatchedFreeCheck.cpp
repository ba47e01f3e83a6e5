// cuda-mismatched-free: memory that goes back to the wrong allocator.
//
//   cudaMallocHost(&p, bytes);
//   cudaFree(p); // needs cudaFreeHost

#include "runtime/PatternReleases.h"
#include "runtime/ReleaseFix.h"
#include "runtime/Releases.h"
#include "runtime/RuntimeCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class MismatchedFreeCheck : public MacroUsingCheck {
public:
  using MacroUsingCheck::MacroUsingCheck;

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkEvent(Unit &U, const EventGraph &, const Event &E) override;
};

} // namespace

void MismatchedFreeCheck::checkUnit(Unit &U, const Pass &P) {
  MacroUsingCheck::checkUnit(U, P);
  for (const auto &[At, Allocation, Releaser, By] :
       wrongReleasesInPatterns(U)) {
    report(At->getBeginLoc(), "'" + Releaser + "' frees memory that needs '" +
                                  releaseOf(By) + "'");
    note(Allocation->getBeginLoc(), "the memory is allocated here");
  }
}

void MismatchedFreeCheck::checkEvent(Unit &U, const EventGraph &,
                                     const Event &E) {
  // A helper that is wrong whatever its arguments is reported in its body.
  if (!isOwnFault(E, [&](const Event &Seen) {
        return wronglyReleasedBy(U, Seen) != nullptr;
      }))
    return;
  const Region &Origin = *wronglyReleasedBy(U, E);
  if (Origin.By == Allocator::None
          ? reportOnce(E,
                       describe(E) + " frees memory that it did not allocate")
          : reportOnce(E,
                       describe(E) + " frees memory that needs '" +
                           releaseOf(Origin.By) + "'",
                       rightRelease(U, E, Origin, namedMacros())))
    noteOrigin(U, E.Uses.front());
}

std::unique_ptr<tidy::ClangTidyCheck>
createMismatchedFreeCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<MismatchedFreeCheck>(Name, Context);
}

} // namespace cuda_tidy
