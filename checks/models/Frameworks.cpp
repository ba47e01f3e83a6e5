#include "models/Frameworks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace cuda_tidy {

/// By name, and then by scope.
static const StringMap<StringMap<Framework>> &frameworkRows() {
  static const auto Rows = [] {
    StringMap<StringMap<Framework>> All;
    const auto Add = [&](Framework Is, StringRef Scopes, StringRef Names) {
      for (const StringRef Name : split(Names, ' '))
        for (const StringRef Scope : split(Scopes, ' '))
          All[Name][Scope] = Is;
    };
#define FRAMEWORK(Is, Scopes, Names) Add(Framework::Is, Scopes, Names);
#include "models/Frameworks.def"
    return All;
  }();
  return Rows;
}

bool isFrameworkName(StringRef Name) { return frameworkRows().contains(Name); }

Framework frameworkRow(StringRef Scope, StringRef Name) {
  const auto Found = frameworkRows().find(Name);
  return Found == frameworkRows().end() ? Framework::None
                                        : Found->second.lookup(Scope);
}

} // namespace cuda_tidy
