#include "run/PassPlan.h"
#include "llvm/ADT/MapVector.h"

namespace cuda_tidy {

std::vector<Coverage> planPasses(const Job &J, Scanner &Scans, bool EveryPass) {
  if (!J.isCuda() ||
      (!EveryPass && !Scans.scan(J.Targets.front()).AsksForTarget))
    return {{true, J.Targets}};
  llvm::SmallVector<Side> Sides(J.Targets.begin(), J.Targets.end());
  Sides.emplace_back();

  llvm::MapVector<size_t, Coverage> Groups;
  for (const Side &S : Sides) {
    const size_t Key = EveryPass ? Groups.size() : size_t(Scans.scan(S).Tokens);
    Coverage &Group = Groups[Key];
    if (S)
      Group.Targets.push_back(*S);
    else
      Group.Host = true;
  }
  return {llvm::make_second_range(Groups).begin(),
          llvm::make_second_range(Groups).end()};
}

} // namespace cuda_tidy
