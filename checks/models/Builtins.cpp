#include "models/Builtins.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace cuda_tidy {

BuiltinRole builtinNamed(StringRef Name, StringRef Namespace) {
  static const auto ByName = [] {
    StringMap<BuiltinRole> All;
#define BUILTIN(Does, Names)                                                   \
  for (const StringRef Each : split(Names, ' '))                               \
    All[Each] = BuiltinRole::Does;
#include "models/Builtins.def"
    return All;
  }();
  SmallString<64> Qualified;
  return ByName.lookup(Namespace.empty()
                           ? Name
                           : (Namespace + "::" + Name).toStringRef(Qualified));
}

} // namespace cuda_tidy
