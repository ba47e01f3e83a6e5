// cuda-unchecked-launch: a launch that no check of the last error follows.

#include "analysis/host/LastError.h"
#include "runtime/CheckFixes.h"
#include "runtime/RuntimeCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class UncheckedLaunchCheck : public MacroUsingCheck {
public:
  using MacroUsingCheck::MacroUsingCheck;

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    MacroUsingCheck::storeOptions(Map);
    storeFlag(Map, "RequireCheckInFile", RequireCheckInFile);
  }

private:
  void checkEvent(Unit &U, const Flow &Own, const Event &E) override;

  const bool RequireCheckInFile = flag("RequireCheckInFile");
};

} // namespace

void UncheckedLaunchCheck::checkEvent(Unit &U, const Flow &Own,
                                      const Event &E) {
  // CUDA 12 leaves a launch with a bad grid or block out of the graph, and the
  // capture succeeds.
  const bool FailsCapture = pass().toolkit() >= ToolkitVersion(13, 0);
  if (E.What != Event::Launch || E.Inner ||
      U.get<LastError>().isReadAfter(*E.In, *E.At,
                                     RequireCheckInFile ? LastError::DoesNotRead
                                                        : LastError::MayRead,
                                     FailsCapture) ||
      !reportOnce(E, "nothing checks whether this launch was refused",
                  checkLaunch(U, *E.In, E.call(), namedMacros())))
    return;
  const auto Waits = Own.following(
      E, [](const Event &Later) { return Later.does(Action::Waits); },
      [](const Event &Later) { return Later.What == Event::Launch; });
  if (!Waits.empty())
    note(Waits.front()->At->getBeginLoc(),
         "a synchronise does not report a refused launch; only "
         "'cudaGetLastError' and 'cudaPeekAtLastError' do");
}

std::unique_ptr<tidy::ClangTidyCheck>
createUncheckedLaunchCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<UncheckedLaunchCheck>(Name, Context);
}

} // namespace cuda_tidy
