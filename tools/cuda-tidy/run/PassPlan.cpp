#include "run/PassPlan.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace cuda_tidy {

std::vector<Group> everyPass(const Job &J) {
  if (!J.isCuda())
    return {{{true, J.Targets}}};
  std::vector<Group> All;
  for (const Target T : J.Targets)
    All.push_back({{false, {T}}});
  All.push_back({{true, {}}});
  return All;
}

std::vector<Group> planPasses(const Job &J, Libraries &Read,
                              const Differences &Known, bool IgnoresLibraries) {
  if (!J.isCuda())
    return {{{true, J.Targets}}};
  const bool WatchesLibraries = !IgnoresLibraries || !Known.Headers.empty();
  const auto ScanOf = [&](Side S) -> const Scan & {
    if (WatchesLibraries)
      return Read.wholeScan(S, Known.Headers);
    const Scan &Quick = Read.quickScan(S);
    return Quick.Asked.UsesLibraryMacro || Quick.HasErrors ? Read.wholeScan(S)
                                                           : Quick;
  };
  const Scan &First = ScanOf(J.Targets.front());
  const bool MayLibrariesDiffer =
      WatchesLibraries && (First.DependsOnPass || IgnoresLibraries);
  if (First.Asked.OfSide + First.Asked.OfTarget == 0 && !MayLibrariesDiffer)
    return {{{true, J.Targets}}};

  // They need no scans if their number is all that the code wants of them.
  const bool AreTargetsAlike = !MayLibrariesDiffer && First.OnlyUsesNumber;
  SmallVector<Side> Sides(J.Targets.begin(), J.Targets.end());
  Sides.emplace_back();
  MapVector<size_t, Group> Groups;
  for (const Side &S : Sides) {
    const Scan &Own = S && AreTargetsAlike ? First : ScanOf(S);
    const bool NumberMatters =
        Own.NumberOperands > 0 ||
        (Own.NumberArguments > 0 && Known.ReadsTargetNumber);
    Group &Joined =
        Groups[hash_combine(Own.UserTokens, Own.LibraryTokens, Own.HasErrors,
                            S && NumberMatters ? S->archMacro() : 0)];
    Joined.SharesLibraries = Own.LibraryTokens == First.LibraryTokens &&
                             !Own.Asked.UsesLibraryMacro && !Own.HasErrors;
    if (S)
      Joined.Covered.Targets.push_back(*S);
    else
      Joined.Covered.Host = true;
  }
  return {make_second_range(Groups).begin(), make_second_range(Groups).end()};
}

} // namespace cuda_tidy
