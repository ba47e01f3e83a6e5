#include "analysis/code/Unit.h"
#include "analysis/builds/InstalledPackages.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// Keeps the unit alive as long as the callbacks that refer to it.
struct UnitOwner : PPCallbacks {
  explicit UnitOwner(std::shared_ptr<Unit> Owned) : Owned(std::move(Owned)) {}
  std::shared_ptr<Unit> Owned;
};

} // namespace

template <class Callbacks>
static Callbacks &listen(Preprocessor &PP, const ToolkitHeaders &Toolkit) {
  auto Owned = std::make_unique<Callbacks>(PP, Toolkit);
  Callbacks &Listener = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  return Listener;
}

Unit::Unit(Preprocessor &PP)
    : PP(PP), Toolkit(PP), Text(listen<Conditionals>(PP, Toolkit)),
      Edits(listen<SourceEdits>(PP, Toolkit)),
      Includes(listen<Headers>(PP, Toolkit)), OnPass(Text, Toolkit) {
  const SourceManager &SM = sources();
  if (const auto Main = SM.getFileEntryRefForID(SM.getMainFileID()))
    treatPackagesAsSystem(PP, Main->getName());
}

std::shared_ptr<Unit> Unit::of(Preprocessor &PP) {
  // One thread sets up all the checks of a unit, one after another.
  static thread_local std::weak_ptr<Unit> Latest;
  std::shared_ptr<Unit> Shared = Latest.lock();
  if (!Shared || &Shared->PP != &PP) {
    Latest = Shared = std::shared_ptr<Unit>(new Unit(PP));
    PP.addPPCallbacks(std::make_unique<UnitOwner>(Shared));
  }
  return Shared;
}

const UserCode &Unit::code() {
  if (!Code)
    Code.emplace(*Context, Toolkit);
  return *Code;
}

} // namespace cuda_tidy
