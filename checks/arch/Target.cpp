#include "arch/Target.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace cuda_tidy {

std::string capabilityName(Capability CC) {
  return std::to_string(CC / 10) + "." + std::to_string(CC % 10);
}

std::string Target::name() const {
  std::string Name = "sm_" + std::to_string(CC);
  if (Suffix)
    Name += Suffix;
  return Name;
}

void addTargets(TargetList &List, llvm::ArrayRef<Target> More) {
  llvm::append_range(List, More);
  llvm::sort(List);
  List.erase(llvm::unique(List), List.end());
}

std::string targetNames(llvm::ArrayRef<Target> Targets) {
  return llvm::join(llvm::map_range(Targets, [](Target T) { return T.name(); }),
                    ", ");
}

} // namespace cuda_tidy
