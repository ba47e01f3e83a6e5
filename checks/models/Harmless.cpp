#include "models/Harmless.h"
#include "models/Api.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace cuda_tidy {

Harmless harmlessKindOf(StringRef Name) {
  static const auto ByName = [] {
    StringMap<Harmless> All;
    for (const StringRef Each : callsThatMayFail())
      All[Each] = Harmless::Hint;
#define CUDA_API(Name, Does, ...)                                              \
  if (Action::Does == Action::Frees)                                           \
    All[#Name] = Harmless::Release;
#include "models/Api.def"
#define HARMLESS(Kind, Names)                                                  \
  for (const StringRef Each : split(Names, ' '))                               \
    All[Each] = Harmless::Kind;
#include "models/Harmless.def"
    return All;
  }();
  return ByName.lookup(ByName.contains(Name) ? Name : Name.split('_').first);
}

} // namespace cuda_tidy
