#include "models/Frameworks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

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

Framework pythonRow(StringRef Scope, StringRef Name) {
  Scope.consume_front("torch.");
  if (Scope == "torch")
    return is_contained({"float", "double", "half", "bfloat16", "int", "long",
                         "short", "char", "byte", "bool", "type", "type_as"},
                        Name)
               ? Framework::Converts
               : frameworkRow("at::Tensor", Name);
  // `from torch.autograd import Function` leaves no scope.
  return StringSwitch<Framework>((Scope + "." + Name).str())
      .Cases({"cuda.device", "cuda.device_of", "accelerator.device_index"},
             Framework::GuardClass)
      .Cases({"cuda.set_device", "accelerator.set_device_index"},
             Framework::SetsDevice)
      .Cases({"autograd.Function", "autograd.function.Function", "Function."},
             Framework::AutogradFunction)
      .Cases({"nn.DataParallel", "nn.parallel.DataParallel", "DataParallel.",
              "nn.parallel.DistributedDataParallel",
              "DistributedDataParallel."},
             Framework::Replicates)
      .Default(Framework::None);
}

} // namespace cuda_tidy
