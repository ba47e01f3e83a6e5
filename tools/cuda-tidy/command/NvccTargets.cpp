#include "command/NvccTargets.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_tidy {

void NvccTargets::addMachineCode(StringRef List) {
  SmallVector<StringRef> Names;
  SplitString(List, Names, "=,[]\" ");
  for (const StringRef Name : Names)
    if (Name.starts_with("sm_") || Name.starts_with("lto_"))
      Real.push_back(Name.split('_').second.str());
}

void NvccTargets::addCode(StringRef List) {
  HasCode = true;
  addMachineCode(List);
}

void NvccTargets::addGenerateCode(StringRef List) {
  // `code=` names the machine code; what the source may use is `arch=`.
  for (StringRef Part : split(List.trim('"'), ','))
    if (Part.consume_front("arch="))
      Virtual.push_back(Part.trim('"').str());
    else
      addMachineCode(Part);
}

void NvccTargets::finish(Command &Result) {
  if (const StringRef Name = Architecture; !Name.empty()) {
    Virtual.push_back(Architecture);
    if (!HasCode)
      addMachineCode(Name);
    // Alone, -arch=sm_90a also embeds the PTX of compute_90 for later GPUs.
    if (!HasCode && !IsSingleOutput && Name.contains('_') &&
        (Name.ends_with("a") || Name.ends_with("f")))
      Virtual.push_back(Name.drop_back().str());
  }
  append_range(Result.Architectures, Virtual);
  for (StringRef Number : Real)
    if (Number.consume_back("a") && all_of(Number, isDigit) &&
        !is_contained(Real, Number) && !is_contained(Real, Number.str() + "f"))
      Result.OnlySpecific.push_back(Number.str());
}

} // namespace cuda_tidy
